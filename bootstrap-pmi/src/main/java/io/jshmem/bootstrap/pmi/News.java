package io.jshmem.bootstrap.pmi;

/** What one PE announces to the others, as text. */
sealed interface News {
    /** Keeps an exception's message from flooding the launcher's daemons. */
    int LONGEST_REASON = 1000;

    String text();

    static News parse(String text) {
        String[] words = text.split(" ", 3);
        int number = Integer.parseInt(words[1]);
        return words[0].equals("exit") ? new Exit(number) : new Failed(number, words[2]);
    }

    record Failed(int pe, String reason) implements News {
        @Override
        public String text() {
            return "failed " + pe + " " + reason.substring(0, Math.min(reason.length(), LONGEST_REASON));
        }
    }

    record Exit(int status) implements News {
        @Override
        public String text() {
            return "exit " + status;
        }
    }
}
