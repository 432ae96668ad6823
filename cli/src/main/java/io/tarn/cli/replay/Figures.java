package io.tarn.cli.replay;

/** Results are given to three decimal places. */
final class Figures {
    private Figures() {}

    /** 0 of nothing. */
    static double percent(double part, double whole) {
        return whole == 0 ? 0 : rounded(100 * part / whole);
    }

    static double rounded(double figure) {
        return Math.round(figure * 1000) / 1000.0;
    }
}
