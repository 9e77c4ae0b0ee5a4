package io.jshmem.check;

/** Ways to split a list into pairs. Each gives the place of the partner, which is the place itself for one left over. */
final class Pairing {
    /** After so many rounds of {@link #farOrNear}, the pairs repeat. */
    static final int KINDS = 4;

    private Pairing() {}

    /** By turns half the list apart and side by side. Of an odd number, the last and the first take turns to sit out. */
    static int farOrNear(int place, int size, int round) {
        int paired = size & -2;
        int skipped = size % 2 == 1 && round % KINDS >= 2 ? 1 : 0;
        int index = place - skipped;
        if (index < 0 || index >= paired) {
            return place;
        }
        return skipped + (round % 2 == 0 ? (index + paired / 2) % paired : index ^ 1);
    }

    /** The rounds of a round-robin tournament, in which all pairs meet. */
    static int tournamentRounds(int size) {
        return size - 1 + size % 2;
    }

    /** Places whose sum is the round's number meet. The one that would meet itself gets the last of an even number. */
    static int inTournament(int place, int size, int round) {
        int rounds = tournamentRounds(size);
        if (place == rounds) {
            return (int) ((long) round * ((rounds + 1) / 2) % rounds);
        }
        int partner = Math.floorMod(round - place, rounds);
        return partner == place && size % 2 == 0 ? rounds : partner;
    }
}
