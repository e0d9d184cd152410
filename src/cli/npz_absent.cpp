// This takes the place of npz.cpp in a build without libzip's header.
#include <stdexcept>

#include "npz.h"

namespace dyad::cli {

void read_npz_member(InputFile& file, const std::optional<std::string>& /*name*/,
                     const MemberLoader& /*load*/) {
  throw std::runtime_error("cannot read " + file.name() +
                           ": it is a .npz archive, and this dyad was built without libzip");
}

}  // namespace dyad::cli
