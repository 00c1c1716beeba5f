@0x91c10831edc3265a;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("catena::schema");

struct Setting {
  name @0 :Text;
  value @1 :Text;
}
