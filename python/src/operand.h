#pragma once

#include "view.h"

namespace dyad::python {

// One argument of a call: an array, a number, or a term of a formula that is being recorded. It keeps an
// array's memory in place for as long as it lives. Reading throws a TypeError or a ValueError that has the
// name.
class Operand {
 public:
  Operand() {}  // NOLINT(modernize-use-equals-default): an array of these is then not zeroed first
  Operand(const Operand&) = delete;
  Operand& operator=(const Operand&) = delete;
  ~Operand();

  // An error tells the caller to pass this.
  enum class Wanted : uint8_t { ArrayOrNumber, Array };

  // The caller keeps the object and the name alive. The stream is the call's, if it was given one.
  void read(nb::handle object, nb::handle name, std::optional<cudaStream_t> stream,
            Wanted wanted = Wanted::ArrayOrNumber);
  // Does the same for an output, which is often one of the inputs and is then not read again.
  void read_output(nb::handle object, nb::handle name, std::optional<cudaStream_t> stream,
                   std::span<const Operand> inputs);
  // Does the same for an array that has just been allocated, and so needs fewer checks.
  void read_new(nb::handle object, nb::handle name);
  // Throws unless the operand is an array that is used in place.
  void require_view() const;
  void require_writable() const;
  void rename(nb::handle name) { name_ = name; }
  // Copies an input of one element that is on the host. A kernel would read pinned memory in place, when
  // its owner may already have changed or reused it.
  void read_host_element();

  [[nodiscard]] nb::handle name() const { return name_; }
  [[nodiscard]] Library::Role role() const { return role_; }
  // This is null unless the operand is an array.
  [[nodiscard]] const View* view() const { return view_; }
  [[nodiscard]] ArrayOrNumber value() const {
    return view_ != nullptr ? ArrayOrNumber(view_->array) : number_;
  }

  // Gives the library's own array, which for a dyad.Array is the one that it views.
  [[nodiscard]] nb::object origin() const;
  // Gives a new array of the library that has this one, on its device.
  [[nodiscard]] nb::object allocate_like(DType type, Extents shape, Order order) const;
  // Gives an object that keeps the memory in place after this one has gone.
  [[nodiscard]] nb::object keeper() const;

 private:
  void read_array();
  void read_by_protocol(const Library& library, std::optional<cudaStream_t> stream);
  void read_foreign(const Library& library, std::optional<cudaStream_t> stream);

  nb::handle object_, name_;
  Library::Role role_ = Library::Role::Number;
  const View* view_ = nullptr;
  Number number_;
  uint64_t element_;
  nb::object keeper_;
  Wanted wanted_ = Wanted::ArrayOrNumber;
  bool is_new_ = false;
  bool holds_buffer_ = false;
  Py_buffer buffer_;
  std::optional<View> read_view_;
};

// Reads a bool, an int or a float.
Number read_number(nb::handle number, nb::handle name);

}  // namespace dyad::python
