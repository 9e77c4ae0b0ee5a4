/** The transport over PSM2, which has only messages: the target's CPU checks and applies every access. */
package io.jshmem.mtl.psm;
