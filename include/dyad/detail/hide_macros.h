// X11 defines None and Bool as macros, and Dyad has enumerators of those names. A top-level header includes
// this first and restore_macros.h last. Neither has a guard, since they come in pairs.
#pragma push_macro("Bool")
#pragma push_macro("None")
#undef Bool
#undef None
