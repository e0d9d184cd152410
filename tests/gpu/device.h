// Runs jobs on the GPU.
#pragma once

#include <cuda_runtime_api.h>
#include <dyad/dyad.h>

#include <map>
#include <span>

#include "support/job.h"

namespace dyad::test {

void require_cuda(cudaError_t error);

using DeviceBytes = std::shared_ptr<char>;

DeviceBytes allocate(size_t count);
DeviceBytes upload(const void* bytes, size_t count);

template <class Container>
DeviceBytes upload(const Container& items) {
  return upload(std::data(items), std::size(items) * sizeof items[0]);
}

template <class T>
std::vector<T> download(const char* device, size_t count) {
  std::vector<T> items(count);
  require_cuda(cudaMemcpy(items.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
  return items;
}

inline const sd::LongType* words(const DeviceBytes& info) {
  return reinterpret_cast<const sd::LongType*>(info.get());
}

// A stream that does not wait for the default one.
class Stream {
 public:
  Stream() { require_cuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { cudaStreamDestroy(stream_); }

  cudaStream_t* address() { return &stream_; }
  [[nodiscard]] cudaStream_t get() const { return stream_; }

 private:
  cudaStream_t stream_ = nullptr;
};

// The tests are not linked to the driver, so that they start without one.
void* driver_symbol(const char* name);
#define DYAD_DRIVER(function) reinterpret_cast<decltype(&(function))>(driver_symbol(#function))

// The pool that some memory of Dyad's came from, and a figure of that pool in bytes.
cudaMemPool_t pool_of(const void* data);
uint64_t pool_bytes(cudaMemPool_t pool, cudaMemPoolAttr figure);

// Makes the stream's later work start a good while after the host has gone on.
void delay(cudaStream_t stream);

// The work that is queued on a stream, to be replayed on another.
class Graph {
 public:
  template <class Work>
  Graph(cudaStream_t stream, Work work) {
    cudaGraph_t graph = nullptr;
    require_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work();
    require_cuda(cudaStreamEndCapture(stream, &graph));
    require_cuda(cudaGraphInstantiate(&executable_, graph, 0));
    require_cuda(cudaGraphDestroy(graph));
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() { cudaGraphExecDestroy(executable_); }

  void launch() {
    require_cuda(cudaDeviceSynchronize());
    require_cuda(cudaGraphLaunch(executable_, stream_.get()));
  }

  // Returns dyad_cuda_synchronize's status.
  int run() {
    launch();
    return dyad_cuda_synchronize(stream_.get());
  }

 private:
  cudaGraphExec_t executable_ = nullptr;
  Stream stream_;
};

// Some views' storage on the device. Views that share storage still do.
class Mirror {
 public:
  explicit Mirror(const std::vector<View>& views);
  explicit Mirror(const Job& job) : Mirror(std::vector{job.x, job.y, job.z}) {}

  [[nodiscard]] char* data(const View& view) const;
  // Waits for the stream, and copies the storage back. Throws a fault that a kernel found.
  void finish(cudaStream_t stream) const;

 private:
  std::map<std::vector<char>*, DeviceBytes> copies_;
};

// dyad_cuda_exec.
void run_on_gpu(const Job& job);

// What the host remembers of a call's shape infos, extras and axes on the device.
enum class Guess : uint8_t { None, Right, Wrong };

// Copies a list to an address of which the host remembers nothing. It lasts for thousands of later ones.
void* upload_unseen(std::span<const std::byte> list);

// Uploads the job's shape infos and extras, and calls launch(its data, the three shape infos, the extras) to
// queue it on the stream. Calls on other data come first, to leave the host this guess.
using Launcher = std::function<void(const Mirror&, const sd::LongType* const*, void*)>;
void run_with_guess(Guess guess, const Job& job, cudaStream_t stream, const Launcher& launch);

// executeCudaShaped, with x's, y's and z's shape info and the extras on the device if bit 0, 1, 2 or 3 is
// set.
Engine legacy_on_gpu(unsigned resident, Guess guess = Guess::None);
inline constexpr unsigned kAllResident = 15;

// The same with all of them on the device, and a z of so high a rank that even a small job is cut into tiles.
void run_in_tiles(const Job& job);

}  // namespace dyad::test
