package dyad;

/** The reductions. Native code takes an ordinal as a dyad::Reduction, and a stored form has the name. */
enum Reduction { SUM, PROD, MEAN, VAR, STD, MAX, MIN, ARG_MAX, ARG_MIN, ANY, ALL }
