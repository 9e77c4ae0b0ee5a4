package io.jshmem.runtime.codec;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Gives all NaNs in a key the same bits, as {@code equals} does. As a layout, it wraps that of a float or double array. */
record OneNaN(Layout array) implements Layout {
    static boolean concerns(Class<?> type) {
        return type == double.class || type == float.class;
    }

    static MethodHandle filter(MethodHandle getter) throws ReflectiveOperationException {
        Class<?> type = getter.type().returnType();
        return concerns(type)
                ? MethodHandles.filterReturnValue(
                        getter,
                        MethodHandles.lookup().findStatic(OneNaN.class, "of", MethodType.methodType(type, type)))
                : getter;
    }

    static double of(double value) {
        return Double.isNaN(value) ? Double.NaN : value;
    }

    static float of(float value) {
        return Float.isNaN(value) ? Float.NaN : value;
    }

    @Override
    public long measure(Object value, long size, int depth) {
        return array.measure(value, size, depth);
    }

    @Override
    public int put(Object value, byte[] buffer, int at) {
        if (value instanceof double[] doubles) {
            at = Wire.putCount(buffer, at, doubles.length);
            for (double each : doubles) {
                at = Wire.put(buffer, at, of(each));
            }
        } else if (value instanceof float[] floats) {
            at = Wire.putCount(buffer, at, floats.length);
            for (float each : floats) {
                at = Wire.put(buffer, at, of(each));
            }
        }
        return at;
    }

    @Override
    public Object take(Cursor in, int depth) {
        return array.take(in, depth);
    }
}
