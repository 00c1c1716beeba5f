#pragma once

#include <cxxabi.h>
#include <pybind11/pybind11.h>
#include <unistd.h>

// In place of pybind11's guards, which abort the process if it exits while a daemon thread is in
// the engine: Python ends such a thread by unwinding it. Here it waits for the exit instead.
namespace catena {

template <class Call>
auto unless_exiting(const Call& call) {
  try {
    return call();
  } catch (const abi::__forced_unwind&) {
    for (;;) pause();
  }
}

class WithoutGil {
 public:
  WithoutGil() { release(); }
  ~WithoutGil() { take(); }
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

 private:
  friend class WithGilAgain;
  static void release() { state_ = PyEval_SaveThread(); }
  static void take() {
    unless_exiting([] { PyEval_RestoreThread(state_); });
  }

  static inline thread_local PyThreadState* state_ = nullptr;
};

// Holds the GIL for a call back into Python. The thread must be inside a WithoutGil.
class WithGilAgain {
 public:
  WithGilAgain() { WithoutGil::take(); }
  ~WithGilAgain() { WithoutGil::release(); }
  WithGilAgain(const WithGilAgain&) = delete;
  WithGilAgain& operator=(const WithGilAgain&) = delete;

  pybind11::object call(pybind11::handle function, const pybind11::tuple& arguments) const {
    PyObject* const result =
        unless_exiting([&] { return PyObject_CallObject(function.ptr(), arguments.ptr()); });
    if (result == nullptr) throw pybind11::error_already_set();
    return pybind11::reinterpret_steal<pybind11::object>(result);
  }
};

}  // namespace catena
