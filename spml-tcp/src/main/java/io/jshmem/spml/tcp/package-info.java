/**
 * The transport {@code tcp}. Two PEs share one {@code Connection}, made when either first needs it, which carries
 * parcels, requests and replies in order. The thread that has something to send writes it to the socket itself, and a
 * thread that waits reads the sockets itself, through the {@code Poller}; a progress thread does so while the program
 * computes.
 *
 * <p>Everything else happens on the {@code ControlLoop}'s thread, so that strangers never touch the data path: dialling,
 * accepting, the {@code Handshake}, and the {@code FailureDetector}.
 */
package io.jshmem.spml.tcp;
