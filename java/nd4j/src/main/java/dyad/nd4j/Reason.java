package dyad.nd4j;

/** Why a call is left to stock. */
enum Reason {
  OP("it is not in Dyad's table"),
  TYPES("its types have another rule in ND4J"),
  SHAPES("its shapes have another rule in ND4J"),
  OVERLAP("its output overlaps itself, or part of another operand"),
  ARGUMENTS("its extra arguments have another rule in ND4J"),
  VALUES("its NaNs or equal elements have another rule in ND4J"),
  ARRAY("an array is absent, empty, compressed or closed"),
  RECORDS("ND4J's records of an array's type, order or address disagree"),
  DEBUGGING("ND4J is in its debug or verbose mode"),
  REFUSED("ND4J's checks or Dyad's refused it");

  final String text;

  Reason(String text) { this.text = text; }
}
