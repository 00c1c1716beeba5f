@0xd0a386c16dc78460;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("catena::schema::task");

# The catalogue holds, for each task NAME:
#   tasks/head/NAME        Header
#   tasks/experience/NAME  TrainingSet
#   tasks/borrowed/NAME    Borrowed, if the task uses sources
#   tasks/source/ID        Source; ID is a hash of the value, which stays while any header names it
# The structs mirror those of the same names in engine/tasks. Users' strings are Data, since they
# need not be UTF-8.

struct Rows {
  width @0 :UInt32;
  columns @1 :List(UInt32);  # apart from the values, since they compress much faster so
  values @2 :List(Float32);
  ends @3 :List(UInt64);
}

struct Layout {
  enum Form { indexed @0; columns @1; text @2; }
  struct Imputation {
    column @0 :Data;
    value @1 :Float32;
    indicator @2 :Float32;
  }
  form @0 :Form;
  label @1 :Data;
  text @2 :Data;  # release 0.1.0 wrote this in place of `texts`
  positive @3 :Data;
  numbers @4 :List(Data);
  choices @5 :List(Data);
  texts @6 :List(Data);
  imputations @7 :List(Imputation);
}

struct Examples {
  layout @0 :Layout;
  columns @1 :List(Data);
  rows @2 :Rows;
  texts @3 :List(Data);
  classes @4 :List(Data);
  labels @5 :List(UInt32);
}

enum KernelType { linear @0; rbf @1; }

struct Kernel {
  type @0 :KernelType;
  gamma @1 :Float64;
}

struct Machine {
  struct Term {
    row @0 :UInt32;
    weight @1 :Float64;
  }
  positive @0 :UInt32;
  negative @1 :UInt32;  # 0xffffffff for the rest
  terms @2 :List(Term);
  bias @3 :Float64;
}

struct Expansion {
  kernel @0 :Kernel;
  basis @1 :Rows;
  machines @2 :List(Machine);
}

struct Hypothesis {
  enum Kind { plain @0; scaled @1; text @2; }
  struct Feature {
    name @0 :Data;
    scale @1 :Float32;
    shift @2 :Float32;
    rows @3 :UInt32;
  }
  kind @0 :Kind;
  features @1 :List(Feature);
  rows @2 :UInt32;
  expansion @3 :Expansion;
}

struct Source {
  hypothesis @0 :Hypothesis;
  samples @1 :Examples;
}

struct Borrowed {
  direct @0 :Hypothesis;
  mixing @1 :List(Float64);  # square, row by row
  overSources @2 :Expansion;
}

struct TrainingSet {
  struct SupportVector {
    row @0 :UInt32;
    alpha @1 :Float64;
    atBound @2 :Bool;
  }
  struct Dual {
    positive @0 :UInt32;
    negative @1 :UInt32;
    vectors @2 :List(SupportVector);
  }
  examples @0 :Examples;
  duals @1 :List(Dual);
  # 0.1.0 wrote none of these: all its rows are in use, and of batch 1.
  setAside @2 :Examples;
  batches @3 :List(UInt32);
  setAsideBy @4 :List(UInt32);
}

struct TaskOptions {
  # What the user left open is -1.
  kernel @0 :Int8 = -1;
  cost @1 :Float64 = -1;
  gamma @2 :Float64 = -1;
  scale @3 :Int8 = -1;
  balance @4 :Int8 = -1;
  transfer @5 :Int8 = -1;  # auto, none, selective, whole
  divergence @6 :Float64 = -1;
  sources @7 :List(Data);
}

struct Contribution {
  name @0 :Data;
  passedOver @1 :Data;
  share @2 :Float64;
  divergence @3 :Float64;
  rows @4 :UInt64;
  supportVectors @5 :UInt64;
}

struct Header {
  own @0 :Data;                 # the ID of the task's own source
  borrowedFrom @1 :List(Data);  # those of the sources in its Borrowed, in order
  layout @2 :Layout;
  classes @3 :List(Data);
  options @4 :TaskOptions;
  kernel @5 :Kernel;
  cost @6 :Float64;
  scale @7 :Bool;
  balance @8 :Bool;
  rows @9 :UInt64;
  rowsWhenTuned @10 :UInt64;
  features @11 :UInt64;
  highestIndex @12 :UInt64;
  iterations @13 :UInt64;
  supportVectors @14 :UInt64;
  objective @15 :Float64;
  converged @16 :Bool;
  accuracy @17 :Float64;
  accuracyError @18 :Float64;
  reliable @19 :Bool;
  contributions @20 :List(Contribution);
  meanExtraBound @21 :Float64;
  # 0.1.0 wrote none of these.
  rowsSetAside @22 :UInt64;
  lastBatch @23 :UInt32 = 1;
  priors @24 :List(Float64);
  sharpness @25 :Float64;
  priorWeight @26 :Float64;
}
