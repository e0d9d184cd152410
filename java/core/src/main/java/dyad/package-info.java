/**
 * Computes {@code z = op(x, y)} over arrays, on CPUs and NVIDIA GPUs, with the same bits on all of them.
 *
 * <p>{@link dyad.NDArray} is for programs, and {@link dyad.NativeOps} for frameworks that have their own
 * arrays. A bad argument, null included, gives an {@link java.lang.IllegalArgumentException}, a closed object
 * an {@link java.lang.IllegalStateException}, and a device failure or a lack of native memory a {@link
 * dyad.DyadException}. A call that is refused has written nothing. Any thread may use any object.
 */
package dyad;
