// Reports the optimisation remarks about the watched functions, with their fields.
// Passes work harder when remarks are on, so they are on only while a pass runs on such a function.
#pragma once
#include "report.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Regex.h"

namespace probe {

inline cl::opt<std::string> AnalysisRemarks("foldstep-analysis-remarks", cl::desc("Report the analysis remarks of the passes that match"));

class RemarkReporter : public DiagnosticHandler {
public:
  static inline bool Enabled = true;

  static void install(LLVMContext &Context) { Context.setDiagnosticHandler(std::make_unique<RemarkReporter>(Context.getDiagnosticHandler())); }

  explicit RemarkReporter(std::unique_ptr<DiagnosticHandler> Original) : Original(std::move(Original)), WantedAnalyses(AnalysisRemarks) {}

  bool isAnyRemarkEnabled() const override { return Enabled; }
  bool isPassedOptRemarkEnabled(StringRef) const override { return Enabled; }
  bool isMissedOptRemarkEnabled(StringRef) const override { return Enabled; }
  bool isAnalysisRemarkEnabled(StringRef Pass) const override { return Enabled && WantedAnalyses.match(Pass); }

  bool handleDiagnostics(const DiagnosticInfo &Diagnostic) override {
    auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Diagnostic);
    if (!Remark)
      return Original->handleDiagnostics(Diagnostic);
    if (watched(Remark->getFunction()) && Remark->isEnabled() && !Remark->isVerbose())
      reportOn(Remark->getFunction()) << "@remark " << describe(*Remark) << '\n';
    return true;
  }

private:
  static StringRef kindOf(const DiagnosticInfoOptimizationBase &Remark) {
    if (Remark.isPassed())
      return "Passed";
    if (Remark.isMissed())
      return "Missed";
    return Remark.getKind() == DK_OptimizationFailure ? "Failure" : "Analysis";
  }

  static json::Value describe(const DiagnosticLocation &Place) {
    if (!Place.isValid())
      return nullptr;
    return json::Object{{"File", json::fixUTF8(Place.getRelativePath())}, {"Line", Place.getLine()}, {"Column", Place.getColumn()}};
  }

  static json::Value describe(const DiagnosticInfoOptimizationBase &Remark) {
    json::Array Args;
    for (const DiagnosticInfoOptimizationBase::Argument &Arg : Remark.getArgs())
      Args.push_back(json::Object{{"Key", Arg.Key}, {"Value", json::fixUTF8(Arg.Val)}, {"Place", describe(Arg.Loc)}});
    return json::Object{{"Kind", kindOf(Remark)},
                        {"Pass", Remark.getPassName()},
                        {"Name", Remark.getRemarkName()},
                        {"Function", json::fixUTF8(symbolOf(Remark.getFunction()))},
                        {"Place", describe(Remark.getLocation())},
                        {"Args", std::move(Args)}};
  }

  std::unique_ptr<DiagnosticHandler> Original;
  Regex WantedAnalyses;
};

} // namespace probe
