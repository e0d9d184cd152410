package dyad.nd4j;

import dyad.Dyad;
import org.nd4j.linalg.factory.Environment;

/** Keeps Dyad within ND4J's thread limit, which a program may change at any time. */
final class ThreadLimit {
  // Dyad shares no shorter call among threads, and beside a longer one it costs little to ask ND4J.
  private static final long SHORTEST_SHARED_CALL = 1024;

  private final Environment environment = Host.stock().getEnvironment();
  private final int ownLimit = Dyad.threads();
  private volatile int followed;

  ThreadLimit() { follow(); }

  void followBefore(long length) {
    if (length >= SHORTEST_SHARED_CALL && environment.maxMasterThreads() != followed) follow();
  }

  private synchronized void follow() {
    int limit = environment.maxMasterThreads();
    Dyad.setThreads(Math.max(1, Math.min(limit, ownLimit)));
    followed = limit;
  }
}
