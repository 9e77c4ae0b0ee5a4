/** Cases and programs that the tests of every network transport run. */
package io.jshmem.it.network;
