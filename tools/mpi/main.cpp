#include <mpi.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "engine/api/train.h"
#include "engine/training/cluster/job.h"
#include "tools/cli/progress.h"
#include "tools/cli/stop_signals.h"
#include "tools/cli/tool.h"
#include "tools/cli/views.h"

namespace catena {
namespace {

// A failed call ends the job, as does a rank that exits without finalizing.
class MpiPeers : public Peers {
 public:
  MpiPeers() {
    int threads = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threads);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  uint32_t rank() const override { return rank_; }
  uint32_t size() const override { return size_; }

  void send(uint32_t to, std::string_view message) override {
    MPI_Send(message.data(), message.size(), MPI_BYTE, to, 0, MPI_COMM_WORLD);
  }

  // MPI's own wait spins, on a processor that other ranks may need.
  std::string receive(uint32_t from) override {
    MPI_Status status;
    for (int arrived = 0, pause = 0;; pause = std::min(pause + 20, 5000)) {
      MPI_Iprobe(from, 0, MPI_COMM_WORLD, &arrived, &status);
      if (arrived != 0) break;
      if (stop_was_asked()) throw Stopped();
      std::this_thread::sleep_for(std::chrono::microseconds(pause));
    }
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    std::string message(size, '\0');
    MPI_Recv(message.data(), size, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
  }

 private:
  int rank_ = 0;
  int size_ = 1;
};

void train(const Tool& tool, Job job) {
  MpiPeers peers;
  catch_stop_signals();
  job.should_stop = stop_was_asked;
  std::optional<Progress> progress;
  if (peers.rank() == 0) {
    job.on_stage = [&](std::string_view stage) {
      progress.emplace(tool.quiet());
      tool.say(stage);
    };
    job.on_progress = [&](const InputProgress& done) { progress->update(done); };
  }

  std::optional<HistoryPoint> result;
  try {
    result = run_job(job, peers);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    throw Error("rank {}: {}", peers.rank(), error.what());
  }
  MPI_Finalize();
  progress.reset();
  if (!result) return;
  tool.json() ? print_json(json_of(*result))
              : print_line(printable(job.model.string()) + ": " + describe(*result));
}

}  // namespace
}  // namespace catena

int main(int argc, char** argv) {
  using namespace catena;
  Tool tool("cattrain-mpi",
            "Creates a model with many processes, each of which learns a shard of the input. A job "
            "that was cut short goes on when run again.",
            "  mpirun -n 4 cattrain-mpi model books/\n"
            "  mpirun --hostfile hosts cattrain-mpi model /corpus --scratch /var/tmp");
  Job job;
  CLI::App& app = tool.app();
  app.add_option("MODEL", job.model, "The new model's directory, where rank 0 runs")
      ->type_name("TEXT")
      ->required();
  app.add_option("INPUT", job.plan.inputs, "What to learn; every rank must see the same files")
      ->required();
  app.add_option("--scratch", job.scratch,
                 "Where ranks keep their checkpoints; need not be shared [beside MODEL]")
      ->type_name("DIRECTORY");
  app.add_option("--vocabulary-from", job.vocabulary,
                 "Start from this model's categories and settings, and not from a sample's")
      ->type_name("MODEL");
  add_options(app, training_options(job.plan, job.settings));
  job.plan.reading.remark = remarks_for(app);
  return tool.run(argc, argv, [&] { train(tool, job); });
}
