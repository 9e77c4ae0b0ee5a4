package io.jshmem;

import java.lang.foreign.ValueLayout;

/**
 * Picks an array's class by how its local elements are reached: by address, through a segment whose arena the JDK
 * checks, or piece by piece. The JIT profiles a branch once for the whole program, but a receiver's class at each call.
 * So one window of several parts would slow every loop if this were a branch, and as a class it slows only its own.
 *
 * <p>The subclasses are public only so that reflection on an array's class can call their methods.
 */
final class LocalArrays {
    private LocalArrays() {}

    static SymmetricBytes bytes(Shape shape) {
        return shape.hasAddress() ? new SymmetricBytes(shape) : CheckedBytes.of(shape);
    }

    static SymmetricShorts shorts(Shape shape) {
        return shape.hasAddress() ? new SymmetricShorts(shape) : CheckedShorts.of(shape);
    }

    static SymmetricInts ints(Shape shape) {
        return shape.hasAddress() ? new SymmetricInts(shape) : CheckedInts.of(shape);
    }

    static SymmetricLongs longs(Shape shape) {
        return shape.hasAddress() ? new SymmetricLongs(shape) : CheckedLongs.of(shape);
    }

    static SymmetricFloats floats(Shape shape) {
        return shape.hasAddress() ? new SymmetricFloats(shape) : CheckedFloats.of(shape);
    }

    static SymmetricDoubles doubles(Shape shape) {
        return shape.hasAddress() ? new SymmetricDoubles(shape) : CheckedDoubles.of(shape);
    }

    /** In one piece, with an arena. */
    public static final class CheckedBytes extends SymmetricBytes {
        private CheckedBytes(Shape shape) {
            super(shape);
        }

        static SymmetricBytes of(Shape shape) {
            return shape.isInOnePiece() ? new CheckedBytes(shape) : new ScatteredBytes(shape);
        }

        @Override
        public byte get(long i) {
            return local.getAtIndex(ValueLayout.JAVA_BYTE, indexToRead(i));
        }

        @Override
        public void set(long i, byte v) {
            local.setAtIndex(ValueLayout.JAVA_BYTE, indexToWrite(i), v);
        }
    }

    /** In several pieces. */
    public static final class ScatteredBytes extends SymmetricBytes {
        private ScatteredBytes(Shape shape) {
            super(shape);
        }

        @Override
        public byte get(long i) {
            return (byte) loadSlowly(i);
        }

        @Override
        public void set(long i, byte v) {
            storeSlowly(i, v);
        }
    }

    /** In one piece, with an arena. */
    public static final class CheckedShorts extends SymmetricShorts {
        private CheckedShorts(Shape shape) {
            super(shape);
        }

        static SymmetricShorts of(Shape shape) {
            return shape.isInOnePiece() ? new CheckedShorts(shape) : new ScatteredShorts(shape);
        }

        @Override
        public short get(long i) {
            return local.getAtIndex(ValueLayout.JAVA_SHORT, indexToRead(i));
        }

        @Override
        public void set(long i, short v) {
            local.setAtIndex(ValueLayout.JAVA_SHORT, indexToWrite(i), v);
        }
    }

    /** In several pieces. */
    public static final class ScatteredShorts extends SymmetricShorts {
        private ScatteredShorts(Shape shape) {
            super(shape);
        }

        @Override
        public short get(long i) {
            return (short) loadSlowly(i);
        }

        @Override
        public void set(long i, short v) {
            storeSlowly(i, v);
        }
    }

    /** In one piece, with an arena. */
    public static final class CheckedInts extends SymmetricInts {
        private CheckedInts(Shape shape) {
            super(shape);
        }

        static SymmetricInts of(Shape shape) {
            return shape.isInOnePiece() ? new CheckedInts(shape) : new ScatteredInts(shape);
        }

        @Override
        public int get(long i) {
            return local.getAtIndex(ValueLayout.JAVA_INT, indexToRead(i));
        }

        @Override
        public void set(long i, int v) {
            local.setAtIndex(ValueLayout.JAVA_INT, indexToWrite(i), v);
        }
    }

    /** In several pieces. */
    public static final class ScatteredInts extends SymmetricInts {
        private ScatteredInts(Shape shape) {
            super(shape);
        }

        @Override
        public int get(long i) {
            return (int) loadSlowly(i);
        }

        @Override
        public void set(long i, int v) {
            storeSlowly(i, v);
        }
    }

    /** In one piece, with an arena. */
    public static final class CheckedLongs extends SymmetricLongs {
        private CheckedLongs(Shape shape) {
            super(shape);
        }

        static SymmetricLongs of(Shape shape) {
            return shape.isInOnePiece() ? new CheckedLongs(shape) : new ScatteredLongs(shape);
        }

        @Override
        public long get(long i) {
            return local.getAtIndex(ValueLayout.JAVA_LONG, indexToRead(i));
        }

        @Override
        public void set(long i, long v) {
            local.setAtIndex(ValueLayout.JAVA_LONG, indexToWrite(i), v);
        }
    }

    /** In several pieces. */
    public static final class ScatteredLongs extends SymmetricLongs {
        private ScatteredLongs(Shape shape) {
            super(shape);
        }

        @Override
        public long get(long i) {
            return loadSlowly(i);
        }

        @Override
        public void set(long i, long v) {
            storeSlowly(i, v);
        }
    }

    /** In one piece, with an arena. */
    public static final class CheckedFloats extends SymmetricFloats {
        private CheckedFloats(Shape shape) {
            super(shape);
        }

        static SymmetricFloats of(Shape shape) {
            return shape.isInOnePiece() ? new CheckedFloats(shape) : new ScatteredFloats(shape);
        }

        @Override
        public float get(long i) {
            return local.getAtIndex(ValueLayout.JAVA_FLOAT, indexToRead(i));
        }

        @Override
        public void set(long i, float v) {
            local.setAtIndex(ValueLayout.JAVA_FLOAT, indexToWrite(i), v);
        }
    }

    /** In several pieces. */
    public static final class ScatteredFloats extends SymmetricFloats {
        private ScatteredFloats(Shape shape) {
            super(shape);
        }

        @Override
        public float get(long i) {
            return Float.intBitsToFloat((int) loadSlowly(i));
        }

        @Override
        public void set(long i, float v) {
            storeSlowly(i, Float.floatToRawIntBits(v));
        }
    }

    /** In one piece, with an arena. */
    public static final class CheckedDoubles extends SymmetricDoubles {
        private CheckedDoubles(Shape shape) {
            super(shape);
        }

        static SymmetricDoubles of(Shape shape) {
            return shape.isInOnePiece() ? new CheckedDoubles(shape) : new ScatteredDoubles(shape);
        }

        @Override
        public double get(long i) {
            return local.getAtIndex(ValueLayout.JAVA_DOUBLE, indexToRead(i));
        }

        @Override
        public void set(long i, double v) {
            local.setAtIndex(ValueLayout.JAVA_DOUBLE, indexToWrite(i), v);
        }
    }

    /** In several pieces. */
    public static final class ScatteredDoubles extends SymmetricDoubles {
        private ScatteredDoubles(Shape shape) {
            super(shape);
        }

        @Override
        public double get(long i) {
            return Double.longBitsToDouble(loadSlowly(i));
        }

        @Override
        public void set(long i, double v) {
            storeSlowly(i, Double.doubleToRawLongBits(v));
        }
    }
}
