#pragma once

#include <pybind11/pybind11.h>

#include <nlohmann/json.hpp>
#include <unordered_map>

#include "tools/cli/output.h"

// The engine's texts and the tools' JSON as Python's objects. All of it needs the GIL.
namespace catena {

namespace py = pybind11;

// Bytes that are not UTF-8 become lone surrogates, as in os.fsdecode, so nothing is lost.
inline py::object to_str(std::string_view text, const char* errors = "surrogateescape") {
  PyObject* const str = PyUnicode_DecodeUTF8(text.data(), text.size(), errors);
  if (str == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(str);
}

// Results use few distinct keys, so each becomes a Python string once, which all dictionaries
// share.
inline py::handle to_key(const std::string& name) {
  static std::unordered_map<std::string, py::handle> keys;
  py::handle& key = keys[name];
  if (!key) key = to_str(name).release();
  return key;
}

inline py::object to_python(const Json& value) {
  if (value.is_string()) return to_str(value.get_ref<const std::string&>());
  if (value.is_number_float()) return py::float_(value.get<double>());
  if (value.is_number_unsigned()) return py::int_(value.get<uint64_t>());
  if (value.is_number()) return py::int_(value.get<int64_t>());
  if (value.is_boolean()) return py::bool_(value.get<bool>());
  if (value.is_null()) return py::none();
  if (value.is_array()) {
    py::list list(value.size());
    for (size_t i = 0; i < value.size(); ++i)
      PyList_SET_ITEM(list.ptr(), i, to_python(value[i]).release().ptr());
    return list;
  }
  py::dict dict;
  for (const auto& [name, member] : value.get_ref<const Json::object_t&>())
    if (PyDict_SetItem(dict.ptr(), to_key(name).ptr(), to_python(member).ptr()) != 0)
      throw py::error_already_set();
  return dict;
}

}  // namespace catena

template <>
struct pybind11::detail::type_caster<catena::Json> {
  static constexpr auto name = const_name("object");
  static handle cast(const catena::Json& value, return_value_policy /*policy*/, handle /*parent*/) {
    return catena::to_python(value).release();
  }
};
