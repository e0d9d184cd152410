package dyad;

import java.util.function.LongFunction;

/**
 * A queue of work on one GPU.
 *
 * <p>A GPU array belongs to the stream that allocated it. An op is queued on its result's stream, and a new
 * result takes that of the first input on a GPU. Inputs may belong to other streams of the same GPU, which
 * are then ordered around the op. Reading elements waits for them, so results never depend on {@link
 * #synchronize}.
 */
public final class GpuStream implements AutoCloseable {
  private final int device;
  private final Handle handle;

  private GpuStream(int device) {
    this.device = device;
    handle = new Handle(() -> Jni.newStream(device));
  }

  /** Returns a new stream on a GPU, numbered as in {@link Dyad#gpus}. */
  public static GpuStream on(int device) { return new GpuStream(device); }

  /** Returns the number of the GPU. */
  public int device() { return device; }

  /**
   * Returns the {@code cudaStream_t}, for native code. It is valid while this stream is open and reachable.
   */
  public long address() { return use(Jni::streamAddress); }

  /** Waits for the queued work. */
  public void synchronize() {
    use(stream -> {
      Jni.synchronize(device, Jni.streamAddress(stream));
      return null;
    });
  }

  /** Returns at once. Queued work still runs, and the stream's arrays can be used until they are closed. */
  @Override
  public void close() {
    handle.close();
  }

  <T> T use(LongFunction<T> action) { return handle.use("the stream", action); }
}
