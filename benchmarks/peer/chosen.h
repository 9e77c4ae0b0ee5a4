/* What the MPI peers share: choosing tests by the start of their names, and the line that compare reads. */
#include <stdio.h>
#include <string.h>

static int prefix_count;
static char **prefixes;

static void choose(int argc, char **argv) { prefix_count = argc - 1, prefixes = argv + 1; }

static int is_chosen(const char *name) {
    for (int i = 0; i < prefix_count; i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) return 1;
    return prefix_count == 0;
}

static void print_result(const char *name, double median, const char *unit, double least, double most) {
    printf("%s %.3f %s # %.3f %.3f\n", name, median, unit, least, most);
    fflush(stdout);
}
