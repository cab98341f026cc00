package dev.objlens.common.hash;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Blake3Test {
    private static final Blake3 REUSED = new Blake3();

    /** The digests are b3sum's, of inputs whose byte i is i mod 251. */
    @ParameterizedTest
    @CsvSource({
        "0, af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262",
        "1, 2d3adedff11b61f14c886e35afa036736dcd87a74d27b5c1510225d0f592e213",
        "3, e1be4d7a8ab5560aa4199eea339849ba8e293d55ca0a81006726d184519e647f",
        "63, e9bc37a594daad83be9470df7f7b3798297c3d834ce80ba85d6e207627b7db7b",
        "64, 4eed7141ea4a5cd4b788606bd23f46e212af9cacebacdc7d1f4c6dc7f2511b98",
        "65, de1e5fa0be70df6d2be8fffd0e99ceaa8eb6e8c93a63f2d8d1c30ecb6b263dee",
        "1023, 10108970eeda3eb932baac1428c7a2163b0e924c9a9e25b35bba72b28f70bd11",
        "1024, 42214739f095a406f3fc83deb889744ac00df831c10daa55189b5d121c855af7",
        "1025, d00278ae47eb27b34faecf67b4fe263f82d5412916c1ffd97c8cb7fb814b8444",
        "2048, e776b6028c7cd22a4d0ba182a8bf62205d2ef576467e838ed6f2529b85fba24a",
        "3073, 7124b49501012f81cc7f11ca069ec9226cecb8a2c850cfe644e327d22d3e1cd3",
        "31744, 62b6960e1a44bcc1eb1a611a8d6235b6b4b78f32e7abc4fb4c6cdcce94895c47",
        "32768, 162183d1f9184474f5a5c9e6224e66720cdb6523f822e52d9b1efa30893f48f9",
        "32769, da589428d9b32c97658a04a21c0c8a38aad2ac402120819d956fd6d62bbfa36e",
        "65536, 68d647e619a930e7b1082f74f334b0c65a315725569bdc123f0ee11881717bfe",
        "102400, bc3e3d41a1146b069abffad3c0d44860cf664390afce4d9661f7902e7943e085",
        "262144, d57dc906e20d3fd326ffaa85535500486f46a0979f5a323f028dcabfd381fd4a",
        "262145, 531c319935cf78f34869faebd865e5748266b1799039103bfb851a680d9ed30c",
        "524288, b467afa334cd7dedd76e3a9a4b0e8a5ed278713f2f4e220a682aa30c7fcd140b",
        "786432, acca1229e537587e75108d1a25c3e28d7ce8036556137dc2973d9289187e58d4",
        "1048576, 74cb441fd087764ca9c3694da742ebe30cbeb3060a17009ca81825c7a8d10343",
        "1278977, 8a406626aef4ec87bc564bf10a054387106a251d00f7ce916f51f8a4d8d93b87",
    })
    void agreesWithTheReference(int size, String digest) {
        int offset = 3;
        byte[] input = new byte[offset + size];
        for (int i = 0; i < size; i++) {
            input[offset + i] = (byte) (i % 251);
        }
        assertThat(REUSED.hash(MemorySegment.ofArray(input).asSlice(offset)))
                .isEqualTo(HexFormat.of().parseHex(digest));
        assertThat(REUSED.hash64(input, offset, size))
                .isEqualTo(Long.reverseBytes(HexFormat.fromHexDigitsToLong(digest, 0, 16)));
    }
}
