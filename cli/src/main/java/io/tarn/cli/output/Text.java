package io.tarn.cli.output;

/** Other people's text, made fit for a terminal. */
public final class Text {
    private Text() {}

    /** Spells out the characters that would move the cursor, drive the terminal or reorder the line. */
    public static String harmless(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            if (character == '\n') {
                shown.append("\\n");
            } else if (character == '\t') {
                shown.append("\\t");
            } else if (Character.isISOControl(character) || breaksLayout(character)) {
                shown.append(String.format("\\u%04x", (int) character));
            } else {
                shown.append(character);
            }
        }
        return shown.toString();
    }

    private static boolean breaksLayout(char character) {
        return (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
    }

    /** As much of its beginning as fits in so many columns of a terminal. */
    public static String cut(String text, int columns) {
        int end = text.length();
        while (end > 0 && width(text.substring(0, end)) > columns) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(0, end);
    }

    /** How many columns of a terminal the text takes. */
    static int width(String text) {
        int width = 0;
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            int point = text.codePointAt(i);
            if (point < 0x300) {
                width++;
            } else if (Character.getType(point) != Character.NON_SPACING_MARK) {
                width += isWide(point) ? 2 : 1;
            }
        }
        return width;
    }

    private static boolean isWide(int point) {
        return Character.isIdeographic(point)
                || (point >= 0x3000 && point <= 0x30ff)
                || (point >= 0xac00 && point <= 0xd7a3)
                || (point >= 0xff01 && point <= 0xff60)
                || (point >= 0x1f300 && point <= 0x1faff);
    }
}
