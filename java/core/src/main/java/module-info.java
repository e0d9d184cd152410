/** Computes {@code z = op(x, y)} over arrays, on CPUs and NVIDIA GPUs. */
module dyad {
  // If it is there, Dyad reads the size of the machine's memory from it, and collects garbage less often.
  requires static jdk.management;

  exports dyad;
}
