// The functions of libzip that the command calls.
#pragma once

#include <dlfcn.h>
#include <zip.h>

namespace dyad::cli {

// libzip is loaded with the first archive. It brings OpenSSL with it, and distributions give it different
// sonames, so a packaged command that linked to it would not even start on many machines.
class Libzip {
  void* library_;

  explicit Libzip(void* library) : library_(library) {}

 public:
  // Returns null if libzip is not installed.
  static const Libzip* load() {
    static void* const library = [] {
      void* upstream = dlopen("libzip.so.5", RTLD_NOW);
      return upstream != nullptr ? upstream : dlopen("libzip.so.4", RTLD_NOW);  // Debian 12 calls it this.
    }();
    if (library == nullptr) return nullptr;
    static const Libzip functions(library);
    return &functions;
  }

#define DYAD_ZIP_FUNCTION(name) \
  decltype(&zip_##name) name = reinterpret_cast<decltype(&zip_##name)>(dlsym(library_, "zip_" #name))
  DYAD_ZIP_FUNCTION(fdopen);
  DYAD_ZIP_FUNCTION(discard);
  DYAD_ZIP_FUNCTION(strerror);
  DYAD_ZIP_FUNCTION(get_num_entries);
  DYAD_ZIP_FUNCTION(get_name);
  DYAD_ZIP_FUNCTION(fopen_index);
  DYAD_ZIP_FUNCTION(fread);
  DYAD_ZIP_FUNCTION(fclose);
  DYAD_ZIP_FUNCTION(file_strerror);
#undef DYAD_ZIP_FUNCTION
};

}  // namespace dyad::cli
