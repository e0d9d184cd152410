// Written by tools/derive_coefficients.py. Errors are relative to the whole function.
#pragma once

#include <ops/lanes/vocabulary.h>

namespace dyad::detail {

inline constexpr int kTableBits = 5;
inline constexpr int kTableSize = 1 << kTableBits;

// Entry i serves significands from 1 + i/32 - kLogMargin. high + low = -log(inverse).
template <class T>
struct alignas(128) LogTable {
  T inverse[kTableSize], high[kTableSize], low[kTableSize];
};

// 2^(i/32) = s * (1 + excess), where the bits of s are those of `scale` plus i/32 of an exponent step.
template <class T>
struct alignas(128) ExpTable {
  T scale[kTableSize], excess[kTableSize];
};

template <class T>
struct Coefficients;
template <class T>
struct FunctionCoefficients;

template <>
struct Coefficients<float> {
  static constexpr float kLogMargin = 0x1.f8p-7F;
  static constexpr float kLn2High = 0x1.62e4p-1F;
  static constexpr float kLn2Low = 0x1.7f7d1cp-20F;
  DYAD_INLINE static const LogTable<float>& log_table() {
    static constexpr LogTable<float> kTable = {
        {0x1p+0F,    0x1.fp-1F, 0x1.ep-1F,  0x1.d4p-1F, 0x1.c8p-1F, 0x1.b8p-1F, 0x1.bp-1F,  0x1.a4p-1F,
         0x1.98p-1F, 0x1.9p-1F, 0x1.88p-1F, 0x1.7cp-1F, 0x1.74p-1F, 0x1.6cp-1F, 0x1.64p-1F, 0x1.5cp-1F,
         0x1.54p-1F, 0x1.5p-1F, 0x1.48p-1F, 0x1.4p-1F,  0x1.3cp-1F, 0x1.34p-1F, 0x1.3p-1F,  0x1.28p-1F,
         0x1.24p-1F, 0x1.2p-1F, 0x1.1cp-1F, 0x1.14p-1F, 0x1.1p-1F,  0x1.0cp-1F, 0x1.08p-1F, 0x1.04p-1F},
        {0x0p+0F,      0x1.042p-5F,  0x1.086p-4F,  0x1.701p-4F,  0x1.da7p-4F,  0x1.366p-3F,  0x1.5bf8p-3F,
         0x1.95a8p-3F, 0x1.d1p-3F,   0x1.f99p-3F,  0x1.1178p-2F, 0x1.315p-2F,  0x1.4718p-2F, 0x1.5d5cp-2F,
         0x1.741cp-2F, 0x1.8b64p-2F, 0x1.a334p-2F, 0x1.af54p-2F, 0x1.c8p-2F,   0x1.e148p-2F, 0x1.ee2cp-2F,
         0x1.0436p-1F, 0x1.0ae8p-1F, 0x1.188ep-1F, 0x1.1f86p-1F, 0x1.2696p-1F, 0x1.2dcp-1F,  0x1.3c6p-1F,
         0x1.43dap-1F, 0x1.4b7p-1F,  0x1.5322p-1F, 0x1.5af4p-1F},
        {0x0p+0F,          -0x1.44ec32p-18F, -0x1.9d2988p-18F, -0x1.67a8aap-19F, 0x1.3b1c22p-19F,
         -0x1.a7f538p-22F, -0x1.fca55ep-18F, -0x1.291848p-18F, 0x1.bf932ap-18F,  0x1.c6cb3cp-19F,
         0x1.d044fcp-19F,  -0x1.c3c594p-19F, 0x1.b84e38p-19F,  -0x1.10535p-21F,  0x1.876c68p-18F,
         -0x1.95dd34p-20F, 0x1.00893ep-20F,  -0x1.6adb74p-18F, -0x1.8e2eaap-20F, 0x1.4344e4p-19F,
         -0x1.ea94bep-18F, 0x1.7cec08p-22F,  -0x1.23a5f6p-18F, 0x1.c81e48p-18F,  0x1.afe30cp-20F,
         0x1.089a6ep-20F,  -0x1.5509e4p-18F, 0x1.0186d8p-18F,  -0x1.a0db88p-26F, -0x1.48347ap-20F,
         0x1.c4d0dp-18F,   0x1.70d928p-23F}};
    return kTable;
  }

  // log(1+x) = x - x^2/2 * (1 + x P(x)) on [-0.01957, 0.01957].
  // Error 2^-33.9.
  template <class V>
  DYAD_INLINE static V log_tail(V x) {
    return horner(x, -0x1.555554p-1F, 0x1.000e8ap-1F, -0x1.99d354p-2F);
  }

  static constexpr float kStepsPerUnit = 0x1.715476p+5F;
  static constexpr float kStepHigh = 0x1.63p-6F;
  static constexpr float kStepLow = -0x1.bd0106p-18F;
  DYAD_INLINE static const ExpTable<float>& exp_table() {
    static constexpr ExpTable<float> kTable = {
        {0x1p+0F,        0x1.fd9b0ep-1F, 0x1.fb5586p-1F, 0x1.f9301ep-1F, 0x1.f72b84p-1F, 0x1.f54874p-1F,
         0x1.f387a6p-1F, 0x1.f1e9ep-1F,  0x1.f06fep-1F,  0x1.ef1a74p-1F, 0x1.edea64p-1F, 0x1.ece086p-1F,
         0x1.ebfdaep-1F, 0x1.eb42b6p-1F, 0x1.eab07ep-1F, 0x1.ea47ecp-1F, 0x1.ea09e6p-1F, 0x1.e9f75ep-1F,
         0x1.ea1148p-1F, 0x1.ea589ap-1F, 0x1.eace54p-1F, 0x1.eb737cp-1F, 0x1.ec4918p-1F, 0x1.ed503cp-1F,
         0x1.ee89fap-1F, 0x1.eff77p-1F,  0x1.f199bep-1F, 0x1.f3720ep-1F, 0x1.f5818ep-1F, 0x1.f7c974p-1F,
         0x1.fa4afap-1F, 0x1.fd0766p-1F},
        {0x0p+0F,          -0x1.947414p-25F, 0x1.8d96d4p-25F,  -0x1.dda2fcp-25F, -0x1.9c0c22p-27F,
         -0x1.a2fbb2p-25F, 0x1.964904p-25F,  -0x1.2b0dbcp-25F, 0x1.125002p-25F,  -0x1.cde8cep-26F,
         0x1.370be4p-25F,  0x1.336de2p-30F,  -0x1.0a355p-25F,  -0x1.c541b4p-26F, -0x1.00d8acp-27F,
         -0x1.6cb284p-25F, 0x1.26055cp-26F,  0x1.8b2bb8p-26F,  -0x1.05cb44p-25F, -0x1.1c2142p-26F,
         0x1.67a1cap-28F,  -0x1.348e56p-25F, 0x1.a3b5e4p-28F,  -0x1.0b7ec8p-25F, -0x1.f9c304p-27F,
         -0x1.e4c886p-26F, -0x1.6961b4p-28F, -0x1.b5151ep-28F, -0x1.a5217cp-28F, -0x1.ab7132p-26F,
         0x1.61428ep-28F,  -0x1.2ad5f8p-27F}};
    return kTable;
  }

  // exp(x) = 1 + x + x^2 P(x) on [-0.01094, 0.01094].
  // Error 2^-33.2.
  template <class V>
  DYAD_INLINE static V exp_tail(V x) {
    return horner(x, 0x1.00008ap-1F, 0x1.5555d4p-3F);
  }

  static constexpr float kHalfPiHigh = 0x1.921fb6p+0F;
  static constexpr float kHalfPiLow = -0x1.777a5cp-25F;
  static constexpr float kHalfLog2Pi = 0x1.d67f1cp-1F;
  // atan(t) = t + t^3 P(x), x = t^2 on [0, 1].
  // Error 2^-28.5.
  template <class V>
  DYAD_INLINE static V atan_tail(V x) {
    return horner(x, -0x1.55553ep-2F, 0x1.9991eap-3F, -0x1.2420fap-3F, 0x1.c092dcp-4F, -0x1.5820e8p-4F,
                  0x1.da89d2p-5F, -0x1.fe56fap-6F, 0x1.6527a6p-7F, -0x1.d5546ap-10F);
  }
};

template <>
struct Coefficients<double> {
  static constexpr double kLogMargin = 0x1.f8p-7;
  static constexpr double kLn2High = 0x1.62e42fefa38p-1;
  static constexpr double kLn2Low = 0x1.ef35793c7673p-45;
  DYAD_INLINE static const LogTable<double>& log_table() {
    static constexpr LogTable<double> kTable = {
        {0x1p+0,    0x1.fp-1, 0x1.ep-1,  0x1.d4p-1, 0x1.c8p-1, 0x1.b8p-1, 0x1.bp-1,  0x1.a4p-1,
         0x1.98p-1, 0x1.9p-1, 0x1.88p-1, 0x1.7cp-1, 0x1.74p-1, 0x1.6cp-1, 0x1.64p-1, 0x1.5cp-1,
         0x1.54p-1, 0x1.5p-1, 0x1.48p-1, 0x1.4p-1,  0x1.3cp-1, 0x1.34p-1, 0x1.3p-1,  0x1.28p-1,
         0x1.24p-1, 0x1.2p-1, 0x1.1cp-1, 0x1.14p-1, 0x1.1p-1,  0x1.0cp-1, 0x1.08p-1, 0x1.04p-1},
        {0x0p+0,
         0x1.0415d89e78p-5,
         0x1.08598b59e4p-4,
         0x1.700d30aeacp-4,
         0x1.da72763844p-4,
         0x1.365fcb015ap-3,
         0x1.5bf406b544p-3,
         0x1.95a5adcf7p-3,
         0x1.d1037f2656p-3,
         0x1.f991c6cb3cp-3,
         0x1.1178e8227ep-2,
         0x1.314f1e1d36p-2,
         0x1.4718dc271cp-2,
         0x1.5d5bddf596p-2,
         0x1.741d876c68p-2,
         0x1.8b639a88b3p-2,
         0x1.a33440225p-2,
         0x1.af5295248dp-2,
         0x1.c7ff9c7455p-2,
         0x1.e148a1a272p-2,
         0x1.ee2a156b41p-2,
         0x1.04360be76p-1,
         0x1.0ae76e2d058p-1,
         0x1.188ee40f24p-1,
         0x1.1f8635fc618p-1,
         0x1.269621134d8p-1,
         0x1.2dbf557b0ep-1,
         0x1.3c6080c36cp-1,
         0x1.43d9ff2f92p-1,
         0x1.4b6fd6f971p-1,
         0x1.5322e268678p-1,
         0x1.5af405c3648p-1},
        {0x0p+0,
         -0x1.dddc7f461c516p-44,
         -0x1.7e5dd7009902cp-46,
         0x1.c1e8da99ded32p-49,
         0x1.a89401fa71733p-46,
         -0x1.fd3a0afb9691bp-44,
         -0x1.27023eb68981cp-46,
         0x1.7f22858a0ff6fp-47,
         -0x1.84a7e75b6f6e4p-47,
         -0x1.90d04cd7cc834p-44,
         0x1.1ef78ce2d07f2p-44,
         -0x1.8e27ad3213cb8p-45,
         0x1.06c18fb4c14c5p-44,
         -0x1.a0b2a08a465dcp-47,
         -0x1.13a7b5b11cfa7p-44,
         -0x1.05ae1e5e7047p-45,
         -0x1.61cdd40314305p-44,
         -0x1.17cc552774458p-45,
         0x1.324911f56db29p-44,
         0x1.b36537e3375b2p-44,
         0x1.f27f45a470251p-45,
         0x1.d6774030d58c4p-44,
         -0x1.82de51de06076p-44,
         -0x1.accec41d52e6cp-44,
         -0x1.a7242c9fe81d3p-45,
         0x1.c93c1df5bb3b6p-44,
         -0x1.7a6e507b9dc11p-46,
         -0x1.2b7367cfe13c2p-47,
         0x1.e267b0b7efae1p-44,
         -0x1.f047750959d5fp-44,
         0x1.5ccc45d257531p-47,
         0x1.dfa63ac10c9fbp-45}};
    return kTable;
  }

  // log(1+x) = x - x^2/2 * (1 + x P(x)) on [-0.01957, 0.01957].
  // Error 2^-69.0.
  template <class V>
  DYAD_INLINE static V log_tail(V x) {
    return horner(x, -0x1.5555555555553p-1, 0x1.ffffffffffff4p-2, -0x1.99999999b73dp-2, 0x1.555555558930ep-2,
                  -0x1.249245873f798p-2, 0x1.fffff65c9374ap-3, -0x1.c774f129e0164p-3, 0x1.99f974031b184p-3);
  }

  static constexpr double kStepsPerUnit = 0x1.71547652b82fep+5;
  static constexpr double kStepHigh = 0x1.62e42fefap-6;
  static constexpr double kStepLow = 0x1.cf79abc9e3b3ap-45;
  DYAD_INLINE static const ExpTable<double>& exp_table() {
    static constexpr ExpTable<double> kTable = {{0x1p+0,
                                                 0x1.fd9b0d3158574p-1,
                                                 0x1.fb5586cf9890fp-1,
                                                 0x1.f9301d0125b51p-1,
                                                 0x1.f72b83c7d517bp-1,
                                                 0x1.f54873168b9aap-1,
                                                 0x1.f387a6e756238p-1,
                                                 0x1.f1e9df51fdee1p-1,
                                                 0x1.f06fe0a31b715p-1,
                                                 0x1.ef1a7373aa9cbp-1,
                                                 0x1.edea64c123422p-1,
                                                 0x1.ece086061892dp-1,
                                                 0x1.ebfdad5362a27p-1,
                                                 0x1.eb42b569d4f82p-1,
                                                 0x1.eab07dd485429p-1,
                                                 0x1.ea47eb03a5585p-1,
                                                 0x1.ea09e667f3bcdp-1,
                                                 0x1.e9f75e8ec5f74p-1,
                                                 0x1.ea11473eb0187p-1,
                                                 0x1.ea589994cce13p-1,
                                                 0x1.eace5422aa0dbp-1,
                                                 0x1.eb737b0cdc5e5p-1,
                                                 0x1.ec49182a3f09p-1,
                                                 0x1.ed503b23e255dp-1,
                                                 0x1.ee89f995ad3adp-1,
                                                 0x1.eff76f2fb5e47p-1,
                                                 0x1.f199bdd85529cp-1,
                                                 0x1.f3720dcef9069p-1,
                                                 0x1.f5818dcfba487p-1,
                                                 0x1.f7c97337b9b5fp-1,
                                                 0x1.fa4afa2a490dap-1,
                                                 0x1.fd0765b6e454p-1},
                                                {0x0p+0,
                                                 0x1.cd2523567f613p-55,
                                                 0x1.79aa65d837b6dp-54,
                                                 -0x1.556522a2fbd0ep-54,
                                                 -0x1.01b15eaa59348p-55,
                                                 0x1.aecf73e3a2f6p-54,
                                                 0x1.68efde3a8a894p-54,
                                                 0x1.2f7e16d09ab31p-55,
                                                 0x1.34d754db0abb6p-55,
                                                 -0x1.24aedcc4b5068p-54,
                                                 0x1.59f48a72a4c6dp-55,
                                                 0x1.363ed60c2ac11p-59,
                                                 0x1.690cebb7aafbp-56,
                                                 -0x1.8dec6bd0f385fp-56,
                                                 0x1.063e1e21c5409p-54,
                                                 -0x1.c33c53bef4da8p-55,
                                                 -0x1.3b3efbf5e2228p-54,
                                                 -0x1.81f647e5a3ecfp-56,
                                                 -0x1.b32dcb94da51dp-56,
                                                 -0x1.369b6f13b3734p-54,
                                                 0x1.db72fc1f0eab4p-55,
                                                 -0x1.da9b88b6c1e29p-58,
                                                 0x1.1affc2b91ce27p-56,
                                                 -0x1.1bbd1d3bcbb15p-54,
                                                 0x1.c1a7792cb3387p-55,
                                                 -0x1.8d6f438ad9334p-57,
                                                 0x1.36eae30af0cb3p-56,
                                                 0x1.76b2c6c921968p-57,
                                                 0x1.4a385a63d07a7p-56,
                                                 -0x1.2d52107b43e1fp-55,
                                                 -0x1.ff7128fd391fp-55,
                                                 0x1.a64a931d185eep-55}};
    return kTable;
  }

  // exp(x) = 1 + x + x^2 P(x) on [-0.01094, 0.01094].
  // Error 2^-63.2.
  template <class V>
  DYAD_INLINE static V exp_tail(V x) {
    return horner(x, 0x1p-1, 0x1.5555555548771p-3, 0x1.555555554d44dp-5, 0x1.11115cf97cc94p-7,
                  0x1.6c1714bdbab93p-10);
  }

  static constexpr double kHalfPiHigh = 0x1.921fb54442d18p+0;
  static constexpr double kHalfPiLow = 0x1.1a62633145c07p-54;
  static constexpr double kHalfLog2Pi = 0x1.d67f1c864beb5p-1;
  // atan(t) = t + t^3 P(x), x = t^2 on [0, 1].
  // Error 2^-57.6.
  template <class V>
  DYAD_INLINE static V atan_tail(V x) {
    return horner(x, -0x1.5555555555525p-2, 0x1.99999999954c1p-3, -0x1.249249237c92cp-3, 0x1.c71c717f44b4p-4,
                  -0x1.745d11a6058adp-4, 0x1.3b1366418da67p-4, -0x1.110e4e90412ap-4, 0x1.e1bb89d980c59p-5,
                  -0x1.ae5dfb80a0f5p-5, 0x1.82d958d1c4c5cp-5, -0x1.59a043f2874c3p-5, 0x1.2c2715adcbe85p-5,
                  -0x1.e9e3da21b0798p-6, 0x1.68226f8fbe232p-6, -0x1.c75fabf8f679bp-7, 0x1.d776dde406234p-8,
                  -0x1.79f70d5b0cb6bp-9, 0x1.b39ee812a1706p-11, -0x1.3ee8557fccbd7p-13,
                  0x1.bb731105f79e4p-17);
  }
};

template <>
struct FunctionCoefficients<float> {
  static constexpr float kLog2E = 0x1.715476p+0F;
  // expm1(x) = x + x^2 P(x) on [-0.3466, 0.3466].
  // Error 2^-26.1.
  template <class V>
  DYAD_INLINE static V expm1_tail(V x) {
    return horner(x, 0x1.fffffep-2F, 0x1.5554bp-3F, 0x1.555718p-5F, 0x1.122796p-7F, 0x1.6b7104p-10F);
  }

  static constexpr float kTanhSeriesLimit = 0x1.8p-1F;
  // tanh(t) = t + t^3 P(x), x = t^2 on [0, 0.5625].
  // Error 2^-29.1.
  template <class V>
  DYAD_INLINE static V tanh_tail(V x) {
    return horner(x, -0x1.55554ap-2F, 0x1.110ddap-3F, -0x1.b98108p-5F, 0x1.5f9082p-6F, -0x1.f662fep-8F,
                  0x1.c8975p-10F);
  }

  // sinh(t) = t + t^3 P(x), x = t^2 on [0, 0.1202].
  // Error 2^-34.2.
  template <class V>
  DYAD_INLINE static V sinh_tail(V x) {
    return horner(x, 0x1.555556p-3F, 0x1.110fd8p-7F, 0x1.a2a57ap-13F);
  }

  // cosh(t) = 1 + x P(x), x = t^2 on [0, 0.1202].
  // Error 2^-33.2.
  template <class V>
  DYAD_INLINE static V cosh_tail(V x) {
    return horner(x, 0x1p-1F, 0x1.5554e2p-5F, 0x1.6d5392p-10F);
  }

  // 2^x = 1 + x P(x) on [-0.5, 0.5].
  // Error 2^-28.2.
  template <class V>
  DYAD_INLINE static V exp2_ratio(V x) {
    return horner(x, 0x1.62e43p-1F, 0x1.ebfbdap-3F, 0x1.c6af76p-5F, 0x1.3b2f36p-7F, 0x1.5f0b84p-10F,
                  0x1.4091fcp-13F);
  }

  // erf(t) = t + t P(x), x = t^2 on [0, 1].
  // Error 2^-29.3.
  template <class V>
  DYAD_INLINE static V erf_tail(V x) {
    return horner(x, 0x1.06eba8p-3F, -0x1.81273ep-2F, 0x1.ce2cf2p-4F, -0x1.b7f88cp-6F, 0x1.54017p-8F,
                  -0x1.a3d7ecp-11F, 0x1.4916f2p-14F);
  }

  static constexpr float kErfLimit = 0x1p+2F;
  // log(erfc(1 + x)) = P(x) on [0, 3].
  // Error 2^-26.9.
  template <class V>
  DYAD_INLINE static V log_erfc(V x) {
    return horner(x, -0x1.d97fcp+0F, -0x1.51c99ep+1F, -0x1.afaed8p-1F, -0x1.539fb8p-5F, 0x1.41efbcp-7F,
                  -0x1.d296cep-10F, 0x1.6c8096p-13F);
  }

  static constexpr float kErfcLimit = 0x1.48p+3F;
  static constexpr float kErfcScale = 0x1p+1F;
  // (1 + 2a) exp(a^2) erfc(a) = 1 + P(x), x = a / (a + kErfcScale) - 1/2 on [-0.5, 0.3367].
  // Error 2^-25.6.
  template <class V>
  DYAD_INLINE static V erfc_tail(V x) {
    return horner(x, 0x1.1ba03ap-2F, -0x1.7bf616p-3F, -0x1.54086ep-1F, 0x1.4ffc46p+0F, -0x1.bc063p-1F,
                  -0x1.081946p-2F, 0x1.1aa3bap-1F, 0x1.57ae4ep-3F, -0x1.40c9dp-2F, -0x1.9fbe8cp-3F);
  }

  static constexpr float kTwoOverPi = 0x1.45f306p-1F;
  static constexpr float kHalfPiLowest = -0x1.ee59dap-50F;
  // sin(t) = t + t^3 P(x), x = t^2 on [0, 0.6295].
  // Error 2^-27.8.
  template <class V>
  DYAD_INLINE static V sin_tail(V x) {
    return horner(x, -0x1.555544p-3F, 0x1.1106cap-7F, -0x1.991dfcp-13F);
  }

  // cos(r) = 1 + x P(x), x = r^2 on [0, 0.6295].
  // Error 2^-32.5.
  template <class V>
  DYAD_INLINE static V cos_tail(V x) {
    return horner(x, -0x1p-1F, 0x1.555548p-5F, -0x1.6c0b16p-10F, 0x1.99a132p-16F);
  }

  // tan(t) = t + t^3 P(x), x = t^2 on [0, 0.6295].
  // Error 2^-25.5.
  template <class V>
  DYAD_INLINE static V tan_tail(V x) {
    return horner(x, 0x1.5554ccp-2F, 0x1.113192p-3F, 0x1.b50b56p-5F, 0x1.93dd2p-6F, 0x1.6a6cfp-9F,
                  0x1.3a7728p-7F);
  }

  static constexpr float kArcSeriesLimit = 0x1p-1F;
  // asin(t) = t + t^3 P(x), x = t^2 on [0, 0.25].
  // Error 2^-27.6.
  template <class V>
  DYAD_INLINE static V asin_tail(V x) {
    return horner(x, 0x1.5555c8p-3F, 0x1.330206p-4F, 0x1.747b72p-5F, 0x1.8c415ap-6F, 0x1.5959aap-5F);
  }

  // atanh(t) = t + t^3 P(x), x = t^2 on [0, 0.25].
  // Error 2^-29.4.
  template <class V>
  DYAD_INLINE static V atanh_tail(V x) {
    return horner(x, 0x1.55554p-2F, 0x1.99a672p-3F, 0x1.234e02p-3F, 0x1.e3f854p-4F, 0x1.a6f85p-5F,
                  0x1.6924bp-3F);
  }

  static constexpr float kRootHalf = 0x1.6a09e6p-1F;
  static constexpr float kLog10E = 0x1.bcb7b2p-2F;
  static constexpr float kLog10Of2High = 0x1.344p-2F;
  static constexpr float kLog10Of2Low = 0x1.3509f8p-18F;
  // log(1+x) = x + x^2 P(x) on [-0.2929, 0.4142].
  // Error 2^-27.8.
  template <class V>
  DYAD_INLINE static V log1p_tail(V x) {
    return horner(x, -0x1.fffff8p-2F, 0x1.55555p-2F, -0x1.000432p-2F, 0x1.99a416p-3F, -0x1.5425cp-3F,
                  0x1.226e7p-3F, -0x1.0f4054p-3F, 0x1.085d9ep-3F, -0x1.383b16p-4F);
  }

  // x^(-2/3) = P(x) on [1, 1.283].
  // Error 2^-16.2.
  template <class V>
  DYAD_INLINE static V minus_two_thirds(V x) {
    return horner(x, 0x1.3ff778p+1F, -0x1.5248a2p+1F, 0x1.739654p+0F, -0x1.3bd394p-2F);
  }
};

template <>
struct FunctionCoefficients<double> {
  static constexpr double kLog2E = 0x1.71547652b82fep+0;
  // expm1(x) = x + x^2 P(x) on [-0.3466, 0.3466].
  // Error 2^-61.5.
  template <class V>
  DYAD_INLINE static V expm1_tail(V x) {
    return horner(x, 0x1p-1, 0x1.5555555555559p-3, 0x1.555555555554ep-5, 0x1.111111110f656p-7,
                  0x1.6c16c16c1a39p-10, 0x1.a01a01b002881p-13, 0x1.a01a01906f039p-16, 0x1.71ddf8130eecdp-19,
                  0x1.27e50e2923c54p-22, 0x1.af5f23fc5e26cp-26, 0x1.1f21ecab996p-29);
  }

  static constexpr double kTanhSeriesLimit = 0x1.8p-1;
  // tanh(t) = t + t^3 P(x), x = t^2 on [0, 0.5625].
  // Error 2^-59.2.
  template <class V>
  DYAD_INLINE static V tanh_tail(V x) {
    return horner(x, -0x1.555555555554ap-2, 0x1.111111111046dp-3, -0x1.ba1ba1b97e574p-5, 0x1.664f4863effd7p-6,
                  -0x1.226e31ccfa4f1p-7, 0x1.d6d34883990e4p-9, -0x1.7d9c7b978815bp-10, 0x1.35196f367ced6p-11,
                  -0x1.f2544d041f8dp-13, 0x1.87f0dd20c659fp-14, -0x1.1a0703d1c614fp-15, 0x1.3e948d5a3c1ccp-17,
                  -0x1.8ef4e0696b8bfp-20);
  }

  // sinh(t) = t + t^3 P(x), x = t^2 on [0, 0.1202].
  // Error 2^-61.7.
  template <class V>
  DYAD_INLINE static V sinh_tail(V x) {
    return horner(x, 0x1.5555555555559p-3, 0x1.111111110f653p-7, 0x1.a01a01b0045a7p-13, 0x1.71ddf80d8a8a2p-19,
                  0x1.af5f2e96afe9cp-26);
  }

  // cosh(t) = 1 + x P(x), x = t^2 on [0, 0.1202].
  // Error 2^-58.0.
  template <class V>
  DYAD_INLINE static V cosh_tail(V x) {
    return horner(x, 0x1.000000000000bp-1, 0x1.5555555550265p-5, 0x1.6c16c1853e3cp-10, 0x1.a019978e44a28p-16,
                  0x1.28af7951345fap-22);
  }

  // 2^x = 1 + x P(x) on [-0.5, 0.5].
  // Error 2^-57.5.
  template <class V>
  DYAD_INLINE static V exp2_ratio(V x) {
    return horner(x, 0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5a1p-3, 0x1.c6b08d704a106p-5, 0x1.3b2ab6fba07bp-7,
                  0x1.5d87fe78a7ae8p-10, 0x1.4309130dbee79p-13, 0x1.ffcbfc3765a3p-17, 0x1.62bfca060f7fep-20,
                  0x1.b52587843e0bfp-24, 0x1.e617985fae5ddp-28, 0x1.e8da52cedbee7p-32);
  }

  // erf(t) = t + t P(x), x = t^2 on [0, 1].
  // Error 2^-56.0.
  template <class V>
  DYAD_INLINE static V erf_tail(V x) {
    return horner(x, 0x1.06eba8214db68p-3, -0x1.812746b0379b2p-2, 0x1.ce2f21a0408dp-4, -0x1.b82ce311ee02ep-6,
                  0x1.565bccf7e1687p-8, -0x1.c02db0146cd7cp-11, 0x1.f9a2b75045aeep-14, -0x1.f4ca1ffd3a184p-17,
                  0x1.b97e410413dadp-20, -0x1.5bfe62afaeab4p-23, 0x1.d6e355e72b9c5p-27,
                  -0x1.ab142e5204833p-31);
  }

  static constexpr double kErfLimit = 0x1.8p+2;
  // log(erfc(1 + x)) = P(x) on [0, 5].
  // Error 2^-56.9.
  template <class V>
  DYAD_INLINE static V log_erfc(V x) {
    return horner(x, -0x1.d97fbf27aa2a1p+0, -0x1.51c9b0006c228p+1, -0x1.afabc11a2a898p-1,
                  -0x1.5477f09a25762p-5, 0x1.48c9d38e6e11cp-7, -0x1.033f5b4811f3dp-9, 0x1.f1b08e22c8294p-13,
                  0x1.b928b88b299f4p-16, -0x1.c849c259490fbp-16, 0x1.446ddc8699a9ep-17,
                  -0x1.1dd085e2a74e4p-19, 0x1.b433fc40f7669p-23, 0x1.f9a4958125cc2p-25,
                  -0x1.218106d60ca72p-25, 0x1.2771c538a7e56p-27, -0x1.6e52d6be71aa4p-30,
                  0x1.096c204868b29p-33, -0x1.5abef9986d64fp-38);
  }

  static constexpr double kErfcLimit = 0x1.b8p+4;
  static constexpr double kErfcScale = 0x1.8p+1;
  // (1 + 2a) exp(a^2) erfc(a) = 1 + P(x), x = a / (a + kErfcScale) - 1/2 on [-0.5, 0.4016].
  // Error 2^-55.1.
  template <class V>
  DYAD_INLINE static V erfc_tail(V x) {
    return horner(x, 0x1.03148b5f9261dp-2, -0x1.15c084bb9e8dep-2, -0x1.85a15c58aa5efp-3, 0x1.098366a5b3d19p+0,
                  -0x1.e88b803a499bcp+0, 0x1.17ca287819cfp+1, -0x1.8574c40b8d261p+0, 0x1.4b884df5bd0aep-2,
                  0x1.ef1bdd06fea7fp-2, -0x1.98db46b52139dp-2, -0x1.b9125142b3ebbp-4, 0x1.065962d80d92fp-2,
                  0x1.4c1918565aaebp-6, -0x1.5125ce0ac29cdp-3, -0x1.8717c70ddf0e3p-7, 0x1.d0a1ff08b6a2p-4,
                  0x1.77889c1deab3fp-6, -0x1.434c0a2a51232p-4, -0x1.198d9f0026df5p-5, 0x1.81f2b3b48d941p-5,
                  0x1.167385442443dp-5, -0x1.0f29d1e93feaap-6, -0x1.0f3bf9b47dcfcp-6);
  }

  static constexpr double kTwoOverPi = 0x1.45f306dc9c883p-1;
  static constexpr double kHalfPiLowest = -0x1.f1976b7ed8fbcp-110;
  // sin(t) = t + t^3 P(x), x = t^2 on [0, 0.6169].
  // Error 2^-57.9.
  template <class V>
  DYAD_INLINE static V sin_tail(V x) {
    return horner(x, -0x1.5555555555548p-3, 0x1.111111110f75ep-7, -0x1.a01a019bf2635p-13,
                  0x1.71de355f56134p-19, -0x1.ae5e54c215f6fp-26, 0x1.5d8e5098fc842p-33);
  }

  // cos(r) = 1 + x P(x), x = r^2 on [0, 0.6169].
  // Error 2^-63.6.
  template <class V>
  DYAD_INLINE static V cos_tail(V x) {
    return horner(x, -0x1p-1, 0x1.5555555555549p-5, -0x1.6c16c16c14c7ep-10, 0x1.a01a019c41fc6p-16,
                  -0x1.27e4f7c062fcp-22, 0x1.1ee9bdc2e039ap-29, -0x1.8f98562b92938p-37);
  }

  // tan(t) = t + t^3 P(x), x = t^2 on [0, 0.6169].
  // Error 2^-56.2.
  template <class V>
  DYAD_INLINE static V tan_tail(V x) {
    return horner(x, 0x1.55555555554f2p-2, 0x1.11111111182c1p-3, 0x1.ba1ba1b46c7b5p-5, 0x1.664f49a839254p-6,
                  0x1.226e126026355p-7, 0x1.d6d932ec3bd15p-9, 0x1.7d5b662556034p-10, 0x1.37fa3b522b84p-11,
                  0x1.d2746ecaab4acp-13, 0x1.1e2195c72a997p-13, -0x1.b8a3fcec863p-16, 0x1.76b981d54d9ep-14,
                  -0x1.77f3ef98ad9c5p-15, 0x1.5dc9f27c3e246p-16);
  }

  static constexpr double kArcSeriesLimit = 0x1p-1;
  // asin(t) = t + t^3 P(x), x = t^2 on [0, 0.25].
  // Error 2^-55.9.
  template <class V>
  DYAD_INLINE static V asin_tail(V x) {
    return horner(x, 0x1.555555555539p-3, 0x1.333333336e7f4p-4, 0x1.6db6db427bea1p-5, 0x1.f1c72c3860c6ap-6,
                  0x1.6e89f44fabfa6p-6, 0x1.1c6be0b32516bp-6, 0x1.c6fdd4bc006f3p-7, 0x1.8ec27f11e912bp-7,
                  0x1.abd39669c996ap-8, 0x1.3ff1cc1b55478p-6, -0x1.09ceb688b4b1cp-6, 0x1.056bebb70fceep-5);
  }

  // atanh(t) = t + t^3 P(x), x = t^2 on [0, 0.25].
  // Error 2^-57.1.
  template <class V>
  DYAD_INLINE static V atanh_tail(V x) {
    return horner(x, 0x1.55555555555ccp-2, 0x1.99999999878abp-3, 0x1.2492492c40528p-3, 0x1.c71c6e7e2e5cp-4,
                  0x1.745d8119af7a8p-4, 0x1.3b0b29c8d51dep-4, 0x1.11875f7f73a1fp-4, 0x1.d9091ae8621b2p-5,
                  0x1.ea18070199443p-5, 0x1.dd0b7e8a9397fp-7, 0x1.28d7b1ac03a5ep-3, -0x1.392b04473ddeep-3,
                  0x1.cc5d7c7de5727p-3);
  }

  static constexpr double kRootHalf = 0x1.6a09e667f3bcdp-1;
  static constexpr double kLog10E = 0x1.bcb7b1526e50ep-2;
  static constexpr double kLog10Of2High = 0x1.34413509f8p-2;
  static constexpr double kLog10Of2Low = -0x1.80433b83b532ap-44;
  // log(1+x) = x + x^2 P(x) on [-0.2929, 0.4142].
  // Error 2^-56.7.
  template <class V>
  DYAD_INLINE static V log1p_tail(V x) {
    return horner(x, -0x1.0000000000003p-1, 0x1.555555555551ap-2, -0x1.fffffffffdee2p-3, 0x1.99999999a1bb6p-3,
                  -0x1.55555556e27bep-3, 0x1.2492492230d29p-3, -0x1.fffffef68b01p-4, 0x1.c71c71dffe2b8p-4,
                  -0x1.9999c9126800fp-4, 0x1.745d44507c90ap-4, -0x1.55507308b7624p-4, 0x1.3b0ad5e9b5481p-4,
                  -0x1.24dc672ff01f4p-4, 0x1.11d7b2c39eb05p-4, -0x1.fb6bce52feee7p-5, 0x1.cfbaca3e885c5p-5,
                  -0x1.d169dd1ccf908p-5, 0x1.0b54582bddde5p-4, -0x1.eb1cc7fa84733p-5, 0x1.ab9fcb777c547p-6);
  }

  // x^(-2/3) = P(x) on [1, 1.384].
  // Error 2^-29.4.
  template <class V>
  DYAD_INLINE static V minus_two_thirds(V x) {
    return horner(x, 0x1.f5fddb9cf0de1p+1, -0x1.2a3f447242655p+3, 0x1.d9bc924c6afccp+3, -0x1.e58930971666ep+3,
                  0x1.41f66c2be08bp+3, -0x1.0c056c28c0cbcp+2, 0x1.fecbd3577050fp-1, -0x1.aa03bc011d667p-4);
  }
};

struct CoarseCoefficients {
  // log2(1+x) = x P(x) on [-0.2929, 0.4142].
  // Error 2^-19.8.
  template <class V>
  DYAD_INLINE static V log2_ratio(V x) {
    return horner(x, 0x1.71548ep+0F, -0x1.71569p-1F, 0x1.ec2956p-2F, -0x1.6fff78p-2F, 0x1.2ecd7ep-2F,
                  -0x1.13c5cp-2F, 0x1.5f6926p-3F);
  }

  // 2^x = 1 + x P(x) on [-0.501, 0.501].
  // Error 2^-18.4.
  template <class V>
  DYAD_INLINE static V exp2_ratio(V x) {
    return horner(x, 0x1.62e124p-1F, 0x1.ec0374p-3F, 0x1.ca0064p-5F, 0x1.3a073ap-7F);
  }
};

struct GammaCoefficients {
  // 1 / gamma(1+x) = 1 + x P(x) on [0, 1].
  // Error 2^-57.5.
  template <class V>
  DYAD_INLINE static V reciprocal_tail(V x) {
    return horner(x, 0x1.2788cfc6fb619p-1, -0x1.4fcf4026afa31p-1, -0x1.5815e8fa2715p-5, 0x1.5512320b47702p-3,
                  -0x1.59af103d63136p-5, -0x1.3b4af25220c53p-7, 0x1.d919c2a8c242bp-8, -0x1.3170e9e02cc32p-10,
                  -0x1.c3687d59db71cp-13, 0x1.0c90cc30d25cbp-13, -0x1.52069fb00bbf4p-16,
                  -0x1.4e25b17413e3fp-20, 0x1.31e56d1734dacp-20, -0x1.d6941766c1f2bp-23,
                  0x1.27d9ed9dc07e5p-26);
  }

  // Stirling's series: log gamma(1+a) = (a + 1/2) log a - a + log(2 pi)/2 + P(x) / a, x = 1 / a^2.
  template <class V>
  DYAD_INLINE static V stirling_tail(V x) {
    return horner(x, 0x1.5555555555555p-4, -0x1.6c16c16c16c17p-9, 0x1.a01a01a01a01ap-11,
                  -0x1.3813813813814p-11, 0x1.b951e2b18ff23p-11, -0x1.f6ab0d9993c7dp-10,
                  0x1.a41a41a41a41ap-8);
  }

  // Temme's sum of c_k(eta) / a^k.
  template <class V>
  DYAD_INLINE static V temme_sum(V eta, V inverse_a) {
    return horner(
        inverse_a,
        horner(eta, -0x1.5555555555555p-2, 0x1.5555555555555p-4, -0x1.e573ac901e574p-7, 0x1.2f684bda12f68p-10,
               0x1.71de3a556c734p-12, -0x1.76e06fec7273bp-13, 0x1.48c5892f7cd83p-15, -0x1.255370652afc1p-19,
               -0x1.f1b22f594c6b5p-20, 0x1.bd6d21e4b4109p-21, -0x1.7b5f9a2d0465cp-23, 0x1.ccf5ceb7f0d9fp-28,
               0x1.6097d55c37c1cp-27, -0x1.2d2197c7a2faap-28),
        horner(eta, -0x1.e573ac901e574p-10, -0x1.c71c71c71c71cp-9, 0x1.5ac056b015acp-9,
               -0x1.0394f6f09e723p-10, 0x1.af83440e53dbcp-13, -0x1.af83440e53dbcp-22, -0x1.2fa4ae89e5afp-16,
               0x1.00a9cabd6b83ep-17, -0x1.b0bdfcc629cbap-20, 0x1.3f59230a8357cp-28, 0x1.280f2cde3f847p-23,
               -0x1.ee23d0cba8aeep-25),
        horner(eta, 0x1.0ee643b990ee6p-8, -0x1.5f7268edab4c8p-9, 0x1.948b0fcd6e9ep-11, 0x1.0db20a88f4696p-19,
               -0x1.c253efaa1a932p-14, 0x1.bbf43daf4fe53p-15, -0x1.ac2d05890f2c3p-17, 0x1.26154ae39151dp-25,
               0x1.7058929663937p-20, -0x1.522cb05171911p-21),
        horner(eta, 0x1.547d93b34e2b6p-11, 0x1.e13ce465fa859p-13, -0x1.ebfb188b7cap-12, 0x1.18b9b5bf2d984p-12,
               -0x1.3d2a3a29b5d9dp-14, -0x1.0152a1871f27ap-22, 0x1.73df462204ef4p-17, -0x1.7cd6f27b3f02p-18),
        horner(eta, -0x1.c3e0b02da7bf9p-11, 0x1.9b0ff6874f2c4p-11, -0x1.3999a85a4237ap-12,
               -0x1.88f2ae1def9dp-20, 0x1.16908b48ce058p-14, -0x1.4ce3fd902bcadp-15));
  }
};

// The bits of 2 / pi, after a word of zeros.
DYAD_INLINE const uint64_t* two_over_pi() {
  static constexpr uint64_t kWords[] = {0x0,
                                        0xa2f9836e4e441529,
                                        0xfc2757d1f534ddc0,
                                        0xdb6295993c439041,
                                        0xfe5163abdebbc561,
                                        0xb7246e3a424dd2e0,
                                        0x6492eea09d1921c,
                                        0xfe1deb1cb129a73e,
                                        0xe88235f52ebb4484,
                                        0xe99c7026b45f7e41,
                                        0x3991d639835339f4,
                                        0x9c845f8bbdf9283b,
                                        0x1ff897ffde05980f,
                                        0xef2f118b5a0a6d1f,
                                        0x6d367ecf27cb09b7,
                                        0x4f463f669e5fea2d,
                                        0x7527bac7ebe5f17b,
                                        0x3d0739f78a5292ea,
                                        0x6bfb5fb11f8d5d08,
                                        0x56033046fc7b6bab};
  return kWords;
}

}  // namespace dyad::detail
