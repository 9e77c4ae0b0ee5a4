package io.jshmem.it.matrix;

import java.nio.file.Path;

/** Gives a {@link CaseRunner} its cases, for a script that starts the job by itself. */
public final class CaseList {
    private CaseList() {}

    /** Takes the scoreboard's folder, the number of PEs, and the class that holds the cases. */
    public static void main(String[] args) throws ClassNotFoundException {
        int pes = Integer.parseInt(args[1]);
        new Scoreboard(Path.of(args[0]))
                .assign(Case.in(Class.forName(args[2]))
                        .filter(next -> next.suits(pes))
                        .toList());
    }
}
