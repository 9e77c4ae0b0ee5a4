/** The one class of the module that answers to Guice's name. */
@org.jspecify.annotations.NullMarked
package io.jshmem.alias;
