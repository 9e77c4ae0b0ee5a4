/* delay-switch MS NAME...: an Ethernet switch that holds every frame for MS milliseconds, for kernels without netem.
 *
 * It makes a TAP device for each NAME and prints a line when they exist. Frames keep their offload headers, so TCP
 * sends 64 KiB at a time, as it does over a veth pair. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/if_tun.h>
#include <linux/virtio_net.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

enum { MOST_PORTS = 26, SLOTS = 4096, DESTINATION = sizeof(struct virtio_net_hdr) };

static struct frame {
    long due;
    int from, length;
    unsigned char *bytes;
} queue[SLOTS];
static unsigned char *spare[SLOTS];

static long now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1000000000L + t.tv_nsec;
}

/* The last byte of a port's MAC address is its number. */
static int open_port(const char *name, int number) {
    struct ifreq request = {.ifr_flags = IFF_TAP | IFF_NO_PI | IFF_VNET_HDR};
    struct ifreq address = {.ifr_hwaddr = {ARPHRD_ETHER, {2, 0, 0, 0, 0, number}}};
    snprintf(request.ifr_name, IFNAMSIZ, "%s", name);
    int fd = open("/dev/net/tun", O_RDWR | O_NONBLOCK);
    if (fd < 0 || ioctl(fd, TUNSETIFF, &request) || ioctl(fd, SIOCSIFHWADDR, &address) ||
        ioctl(fd, TUNSETOFFLOAD, TUN_F_CSUM | TUN_F_TSO4 | TUN_F_TSO6)) {
        perror("delay-switch: cannot make a TAP device");
        exit(1);
    }
    return fd;
}

int main(int argc, char **argv) {
    enum { ROOM = 66000 };
    int ports = argc - 2, spares = 0;
    if (ports < 2 || ports > MOST_PORTS) return 2;
    long delay = atof(argv[1]) * 1e6;
    struct pollfd port[MOST_PORTS];
    for (int i = 0; i < ports; i++) port[i] = (struct pollfd){open_port(argv[i + 2], i), POLLIN};
    prctl(PR_SET_TIMERSLACK, 1);
    puts("ready");
    fclose(stdout);

    for (unsigned long head = 0, tail = 0;;) {
        long wait = head < tail ? queue[head % SLOTS].due - now() : 0;
        struct timespec timeout = {wait > 0 ? wait / 1000000000 : 0, wait > 0 ? wait % 1000000000 : 0};
        if (ppoll(port, tail - head < SLOTS ? ports : 0, head < tail ? &timeout : NULL, NULL) < 0) return 1;
        for (int i = 0; i < ports; i++) {
            if (port[i].revents & POLLERR) return 0; /* its host is gone */
            while (port[i].revents && tail - head < SLOTS) {
                unsigned char *bytes = spares ? spare[--spares] : malloc(ROOM);
                int length = read(port[i].fd, bytes, ROOM);
                if (length < DESTINATION + 6) {
                    spare[spares++] = bytes;
                    break;
                }
                queue[tail++ % SLOTS] = (struct frame){now() + delay, i, length, bytes};
            }
        }
        for (; head < tail && queue[head % SLOTS].due <= now(); head++) {
            struct frame *frame = &queue[head % SLOTS];
            const unsigned char *to = frame->bytes + DESTINATION;
            for (int i = 0; i < ports; i++) {
                /* A port that is down drops the frame, as a real one does. */
                if (i != frame->from && (to[0] & 1 || to[5] == i)) (void) !write(port[i].fd, frame->bytes, frame->length);
            }
            spare[spares++] = frame->bytes;
        }
    }
}
