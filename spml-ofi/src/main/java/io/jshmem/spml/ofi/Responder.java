package io.jshmem.spml.ofi;

import io.jshmem.spml.common.Engine;
import io.jshmem.spml.common.NativeLibrary;
import io.jshmem.spml.common.Transfer;
import org.jspecify.annotations.Nullable;

/** Puts the messages that arrive in order, and hands each to whoever deals with its type. */
final class Responder {
    private final Engine engine;
    private final OfiDriver driver;
    private final @Nullable Resequencer[] bySender;

    Responder(Engine engine, OfiDriver driver, int pes) {
        this.engine = engine;
        this.driver = driver;
        bySender = new Resequencer[pes];
    }

    void arrived(long header, long length) {
        Header.Type type = Header.type(header);
        if (type == Header.Type.PARCEL) {
            engine.parcelArrived(header + Header.BYTES, length - Header.BYTES);
        } else if (type.isNumbered()) {
            int sender = Header.sender(header);
            Resequencer order = bySender[sender];
            if (order == null) {
                order = new Resequencer(this::apply);
                bySender[sender] = order;
            }
            order.accept(Header.sequence(header), header, length);
        }
    }

    private void apply(long header, long messageLength) {
        long data = header + Header.BYTES;
        long length = messageLength - Header.BYTES;
        int sender = Header.sender(header);
        switch (Header.type(header)) {
            case HELLO -> driver.wireTo(sender, NativeLibrary.copy(data, length));
            case REQUEST -> {
                Transfer reply = engine.requestArrived(header + Header.REQUEST, data, length);
                if (reply != null) {
                    driver.knownWire(sender).reply(reply);
                }
            }
            case REPLY -> driver.knownWire(sender).replied(data, length);
            case PARCEL, WAKE_UP -> throw new AssertionError("not numbered");
        }
    }
}
