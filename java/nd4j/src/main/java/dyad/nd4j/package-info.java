/**
 * Runs ND4J's element-wise calls and reductions on Dyad. ND4J finds this package by itself, so a program
 * names none of it.
 *
 * <p>{@link dyad.nd4j.DyadNativeBackend} has ND4J use {@link dyad.nd4j.DyadNativeExecutioner}. That looks
 * each op up in {@code Table}, and runs a {@code Call} on Dyad unless there is a {@code Reason} not to.
 * "Stock" means ND4J's own CPU code, which gets every other call. {@link dyad.nd4j.ShapeInfoCache},
 * {@code OutputShapeCache} and {@code LazyContext} save work that ND4J repeats around the calls.
 */
package dyad.nd4j;
