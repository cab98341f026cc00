package dev.objlens.common.text;

/** Which characters are safe to show to a person. */
public final class Characters {
    private Characters() {}

    /**
     * Tells whether a character breaks a line, drives a terminal or reorders the text around it: the C0 and C1 controls,
     * the line and paragraph separators, and Unicode's Bidi_Control characters.
     */
    public static boolean isControl(int character) {
        if (character < 0x61c) {
            return Character.isISOControl(character);
        }
        return character == 0x61c
                || character == 0x200e
                || character == 0x200f
                || (character >= 0x2028 && character <= 0x202e)
                || (character >= 0x2066 && character <= 0x2069);
    }
}
