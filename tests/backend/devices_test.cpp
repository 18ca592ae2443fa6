#include "backend/devices.hpp"

#include "backend/cpu/cpu_backend.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

/// The CPU under another name, with one entry of every download off by `fault`.
class FaultyBackend final : public Backend {
 public:
  explicit FaultyBackend(float fault) : fault_(fault) {}

  std::string name() const override { return "faulty"; }
  void download(const void* device, void* host, std::size_t bytes) override {
    cpu_->download(device, host, bytes);
    *static_cast<float*>(host) += fault_;
  }

  void* allocate(std::size_t bytes) override { return cpu_->allocate(bytes); }
  void release(void* memory) noexcept override { cpu_->release(memory); }
  void upload(const void* from, void* to, std::size_t n) override { cpu_->upload(from, to, n); }
  void copy(const void* from, void* to, std::size_t n) override { cpu_->copy(from, to, n); }
  void synchronise() override {}
  void multiply(ConstView a, ConstView b, const Product& p, View c) override {
    cpu_->multiply(a, b, p, c);
  }
  std::unique_ptr<Coder> prepare(ConstView d, const CodingOptions& o) override {
    return cpu_->prepare(d, o);
  }
  void count_pairs(ConstView points, View counts) override { cpu_->count_pairs(points, counts); }
  void quantise(ConstView x, ConstView d, float s, View z) override { cpu_->quantise(x, d, s, z); }
  void pool(ConstView z, const Segments& s, Activation a, View h) override {
    cpu_->pool(z, s, a, h);
  }
  void back_propagate(const Forward& f, ConstView h, View g, View x) override {
    cpu_->back_propagate(f, h, g, x);
  }
  void normalise(View y, View n) override { cpu_->normalise(y, n); }
  void normalise_adjoint(ConstView x, ConstView n, View g) override {
    cpu_->normalise_adjoint(x, n, g);
  }
  void unroll(ConstView x, const Network& w, View z) override { cpu_->unroll(x, w, z); }
  void unroll_adjoint(const UnrolledForward& f, ConstView h, View g) override {
    cpu_->unroll_adjoint(f, h, g);
  }
  void descend(ConstView g, float r, const AdamState* a, View d) override {
    cpu_->descend(g, r, a, d);
  }
  void solve_positive_definite(View m, View b) override { cpu_->solve_positive_definite(m, b); }
  void pack(ConstView x, BitView z) override { cpu_->pack(x, z); }
  void unpack(ConstBitView z, View x) override { cpu_->unpack(z, x); }
  void assign_bits(const Assignment& a, BitView z, View c) override { cpu_->assign_bits(a, z, c); }
  void rank_by_hamming(ByteView q, ByteView z, const RankedCodes& r) override {
    cpu_->rank_by_hamming(q, z, r);
  }
  void rank_by_weights(const WeightedQueries& q, ByteView z, const RankedCodes& r) override {
    cpu_->rank_by_weights(q, z, r);
  }
  void draw_rows(ConstView x, const float* u, View d) override { cpu_->draw_rows(x, u, d); }

 private:
  std::unique_ptr<Backend> cpu_ = make_cpu_backend();
  float fault_;
};

std::string choose_device(const std::function<std::unique_ptr<Backend>()>& make_gpu) {
  std::string warning;
  const auto chosen = checked_or_cpu(make_gpu, [&](const std::string& text) { warning = text; });
  return chosen->name() + "; " + warning;
}

}  // namespace

TEST(Devices, AGpuThatAgreesIsUsed) {
  EXPECT_EQ(choose_device([] { return std::make_unique<FaultyBackend>(0); }), "faulty; ");
}

TEST(Devices, AGpuThatDisagreesOrFailsGivesWayToTheCpuWithAWarning) {
  for (const float fault : {0.1F, NAN}) {
    EXPECT_THAT(choose_device([&] { return std::make_unique<FaultyBackend>(fault); }),
                testing::StartsWith("cpu; using the CPU: faulty differs from the CPU in its"));
  }
  EXPECT_EQ(
      choose_device([]() -> std::unique_ptr<Backend> { throw std::runtime_error("no memory"); }),
      "cpu; using the CPU: no memory");
}

class Lending : public testing::Test {
 protected:
  std::string lend(Device device) {
    return lender.lend(device, [&](const std::string& text) { warning = text; })->name();
  }

  int opened = 0;
  int gpu = 0;
  std::string warning;
  BackendLender lender{[this](Device device, const Warn&) -> std::unique_ptr<Backend> {
                         if (device == Device::cpu) return make_cpu_backend();
                         ++opened;
                         return std::make_unique<FaultyBackend>(0);
                       },
                       [this] { return gpu; }};
};

TEST_F(Lending, OpensEachGpuOnceUnlessItIsInUseOrHasFailed) {
  for (const Device device : {Device::automatic, Device::cuda, Device::automatic})
    EXPECT_EQ(lend(device), "faulty");
  EXPECT_EQ(lend(Device::cpu), "cpu");
  EXPECT_EQ(opened, 1);
  gpu = 1;
  lend(Device::cuda);
  EXPECT_EQ(opened, 2);
  const auto fail_while_another_borrows = [&] {
    const std::shared_ptr<Backend> held = lender.lend(Device::cuda, {});
    const std::shared_ptr<Backend> other = lender.lend(Device::cuda, {});
    throw std::runtime_error(held == other ? "shared" : "apart");
  };
  EXPECT_THAT(fail_while_another_borrows,
              testing::ThrowsMessage<std::runtime_error>(testing::StrEq("apart")));
  lend(Device::cuda);
  EXPECT_EQ(opened, 4);
}

TEST_F(Lending, AForkedChildGetsTheCpuUnlessItInsists) {
  lend(Device::automatic);
  const auto in_child = [&] {
    std::cerr << lend(Device::automatic) << "; " << warning << "; ";
    try {
      lend(Device::cuda);
    } catch (const InputError& error) {
      std::cerr << error.what();
    }
    std::_Exit(0);
  };
  EXPECT_EXIT(in_child(), testing::ExitedWithCode(0),
              "cpu; using the CPU: this process was forked.*; cannot use the GPU: .* spawn");
  EXPECT_EQ(lend(Device::automatic), "faulty");
}

}  // namespace taskdict
