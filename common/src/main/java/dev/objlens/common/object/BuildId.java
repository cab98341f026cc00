package dev.objlens.common.object;

import java.util.HexFormat;

/**
 * What ties a binary to its debug data: a GNU build id or a Mach-O UUID.
 *
 * @param hex its bytes as lower-case hex digits
 */
public record BuildId(String hex) {
    public BuildId {
        hex = HexFormat.of().formatHex(HexFormat.of().parseHex(hex));
    }

    public static BuildId of(byte[] bytes) {
        return new BuildId(HexFormat.of().formatHex(bytes));
    }

    public byte[] toByteArray() {
        return HexFormat.of().parseHex(hex);
    }

    // Written out because a record's own methods take a starting JVM tens of milliseconds to link.
    @Override
    public boolean equals(Object other) {
        return other instanceof BuildId id && hex.equals(id.hex);
    }

    @Override
    public int hashCode() {
        return hex.hashCode();
    }

    @Override
    public String toString() {
        return hex;
    }
}
