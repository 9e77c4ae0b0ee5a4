// A bare PSM2 round trip between two processes: a request of one argument, and a reply that carries 8 bytes.
// For each count on standard input it makes that many and prints the nanoseconds for one. In between both sleep.
#include <psm2.h>
#include <psm2_am.h>
#include <psm2_mq.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { REQUEST, REPLY };

static int handlers[2];
static long handled;
static uint64_t word;

static void require(int ok, const char *what) {
    if (!ok) {
        fprintf(stderr, "psm-round-trip: %s failed\n", what);
        exit(1);
    }
}

static int on_request(psm2_am_token_t token, psm2_amarg_t *args, int count, void *payload, uint32_t length) {
    word = args[0].u64;
    handled++;
    return psm2_am_reply_short(token, handlers[REPLY], NULL, 0, &word, sizeof word, 0, NULL, NULL);
}

static int on_reply(psm2_am_token_t token, psm2_amarg_t *args, int count, void *payload, uint32_t length) {
    word = *(uint64_t *) payload;
    handled++;
    return 0;
}

static double nanos(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

static void serve(psm2_ep_t endpoint, int line) {
    for (long count; read(line, &count, sizeof count) == sizeof count;) {
        for (long end = handled + count; handled < end;) psm2_poll(endpoint);
    }
}

static void round_trip(psm2_ep_t endpoint, psm2_epaddr_t peer) {
    long before = handled;
    psm2_amarg_t argument = {.u64 = before};
    psm2_am_request_short(peer, handlers[REQUEST], &argument, 1, NULL, 0, 0, NULL, NULL);
    while (handled == before) psm2_poll(endpoint);
    require(word == (uint64_t) before, "the echo");
}

static void measure(psm2_ep_t endpoint, psm2_epid_t peer_id, int line) {
    psm2_epaddr_t peer = NULL;
    for (long count; scanf("%ld", &count) == 1;) {
        // One more, untimed, during which the other process wakes up.
        long all = count + 1;
        require(write(line, &all, sizeof all) == sizeof all, "write");
        psm2_error_t error;
        if (!peer) require(!psm2_ep_connect(endpoint, 1, &peer_id, NULL, &error, &peer, 10e9), "psm2_ep_connect");
        round_trip(endpoint, peer);
        double start = nanos();
        for (long i = 0; i < count; i++) round_trip(endpoint, peer);
        printf("%.1f\n", (nanos() - start) / count);
        fflush(stdout);
    }
}

int main(void) {
    int lines[2], major = PSM2_VERNO_MAJOR, minor = PSM2_VERNO_MINOR;
    require(!socketpair(AF_UNIX, SOCK_STREAM, 0, lines), "socketpair");
    psm2_uuid_t job;
    psm2_uuid_generate(job);
    pid_t child = fork();
    require(child >= 0, "fork");
    int line = lines[child == 0];
    close(lines[child != 0]);

    struct psm2_ep_open_opts options;
    psm2_ep_t endpoint;
    psm2_epid_t id, peer_id;
    psm2_mq_t queue;
    psm2_am_handler_fn_t functions[] = {on_request, on_reply};
    require(!psm2_init(&major, &minor) && !psm2_ep_open_opts_get_defaults(&options), "psm2_init");
    options.affinity = PSM2_EP_OPEN_AFFINITY_SKIP;
    require(!psm2_ep_open(job, &options, &endpoint, &id), "psm2_ep_open");
    require(!psm2_mq_init(endpoint, PSM2_MQ_ORDERMASK_NONE, NULL, 0, &queue), "psm2_mq_init");
    require(!psm2_am_register_handlers(endpoint, functions, 2, handlers), "psm2_am_register_handlers");
    require(write(line, &id, sizeof id) == sizeof id && read(line, &peer_id, sizeof id) == sizeof id, "the exchange");

    if (child == 0) {
        serve(endpoint, line);
    } else {
        measure(endpoint, peer_id, line);
        close(line);
        wait(NULL);
    }
}
