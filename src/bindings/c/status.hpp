// Turns exceptions into status codes.
#pragma once

#include <riffle/riffle.h>

#include <riffle/error.hpp>

namespace riffle::detail::c {

/// A backend or type that this build lacks.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Records the exception that is being handled as the thread's last error.
riffle_status status_of_current_exception() noexcept;

template <class Work>
riffle_status guarded(const Work& work) noexcept {
  try {
    work();
    return RIFFLE_SUCCESS;
  } catch (...) {
    return status_of_current_exception();
  }
}

template <class T>
T& required(const char* operation, const char* name, T* pointer) {
  if (pointer == nullptr) refuse(operation, ": ", name, " is null");
  return *pointer;
}

template <class Options>
Options or_zeros(const Options* options) {
  return options == nullptr ? Options{} : *options;
}

/// The enumerator with this number. The C constants have the numbers of the C++ ones.
template <class Enum>
Enum enumerator(const char* operation, const char* name, int number, Enum last) {
  if (number < 0 || number > static_cast<int>(last))
    refuse(operation, ": ", name, " is ", number, " but must be from 0 to ", static_cast<int>(last));
  return static_cast<Enum>(number);
}

}  // namespace riffle::detail::c
