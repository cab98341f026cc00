package dev.objlens.profiler.input;

import java.util.HexFormat;

/** Words that are 64-bit numbers in hex, with or without "0x". Asking first spares bad lines an exception each. */
public final class Hex {
    private Hex() {}

    /** Takes how many digits a word without the prefix must have. */
    public static boolean isNumber(String word, int leastDigits) {
        int start = hasPrefix(word) ? 2 : 0;
        int digits = word.length() - start;
        for (int i = start; i < word.length(); i++) {
            if (!HexFormat.isHexDigit(word.charAt(i))) {
                return false;
            }
        }
        return digits >= (start == 0 ? leastDigits : 1) && digits <= 16;
    }

    public static long parse(String word) {
        return HexFormat.fromHexDigitsToLong(word, hasPrefix(word) ? 2 : 0, word.length());
    }

    public static boolean hasPrefix(String word) {
        return word.length() > 1 && word.charAt(0) == '0' && (word.charAt(1) | 0x20) == 'x';
    }
}
