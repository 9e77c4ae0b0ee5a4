package io.jshmem.runtime.message;

import java.nio.file.Path;

/** The settings {@code runtime.mailbox}, with the sizes in bytes. */
public record MailLimits(long maxBacklog, long maxSpill, Path spillDir) {}
