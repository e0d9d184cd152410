package dyad;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;

/** Owns a native object. It counts uses, so that whichever of close and the last call ends later frees it. */
final class Handle {
  private static final int CLOSED = Integer.MIN_VALUE;
  private static final VarHandle STATE;
  private static final VarHandle BORROWED;

  static {
    try {
      STATE = MethodHandles.lookup().findVarHandle(Handle.class, "state", int.class);
      BORROWED = MethodHandles.lookup().findVarHandle(Handle.class, "borrowed", int.class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  private final long address;
  private final Reclaimer.Registration registration;
  private volatile int state; // the count of uses, and the CLOSED bit
  private volatile int borrowed; // 0 or 1

  // The native object points into this buffer, if it is not null. A reference from native code would make a
  // forgotten array's buffer wait for a second collection.
  private Buffer lender;

  /** {@code make} returns the native object. It runs again if memory was short. */
  Handle(LongSupplier make) { this(make, null); }

  Handle(LongSupplier make, Buffer lender) {
    address = Reclaimer.allocate(make);
    registration = new Reclaimer.Registration(this, address, null);
    this.lender = lender;
  }

  /** The caller holds a use. */
  Buffer lender() { return lender; }

  static IllegalStateException closed(String name) { return new IllegalStateException(name + " is closed"); }

  /** Returns the native object, which is valid until {@link #release}, or 0 after close. */
  long tryAcquire() {
    if ((int) STATE.getAndAdd(this, 1) >= 0) return address;
    release();
    return 0;
  }

  long acquire(String name) {
    long acquired = tryAcquire();
    if (acquired == 0) throw closed(name);
    return acquired;
  }

  void release() {
    if ((int) STATE.getAndAdd(this, -1) == CLOSED + 1) free();
    Reference.reachabilityFence(this);
  }

  <T> T use(String name, LongFunction<T> action) {
    long acquired = acquire(name);
    try {
      return action.apply(acquired);
    } finally {
      release();
    }
  }

  /**
   * Like {@link #tryAcquire}, for one thread at a time and a call of microseconds. It costs one atomic
   * instruction and not two, which is a fifth of a small call.
   */
  long tryBorrow() {
    if (!BORROWED.compareAndSet(this, 0, 1)) return 0;
    if (state >= 0) return address;
    giveBack();
    return 0;
  }

  void giveBack() {
    BORROWED.setRelease(this, 0);
    Reference.reachabilityFence(this);
  }

  void close() {
    if ((int) STATE.getAndBitwiseOr(this, CLOSED) == 0) free();
    Reference.reachabilityFence(this);
  }

  // A borrower sets its flag and then reads CLOSED, and this thread did the reverse, so one sees the other.
  private void free() {
    while (borrowed != 0) Thread.yield();
    registration.free();
    lender = null;
  }
}
