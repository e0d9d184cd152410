// This undoes hide_macros.h.
#pragma pop_macro("Bool")
#pragma pop_macro("None")
