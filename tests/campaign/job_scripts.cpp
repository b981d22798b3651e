// The scripts in job-scripts/, with stand-ins for Slurm's commands.
#include "campaign/campaign.hpp"

namespace quarkloom::campaign::test::job_scripts_tests {
namespace {
TEST_F(Campaign, TheRequeueScriptGoesOnAndNeverStartsAgain) {
  auto const script = fs::absolute("job-scripts/slurm-requeue.sh");
  if (!fs::exists(script)) GTEST_SKIP() << "a bundle has no job scripts";
  support::write_text(project.path("srun"), "#!/bin/sh\nshift 2; exec \"$@\"\n");
  support::write_text(project.path("scontrol"), "#!/bin/sh\necho \"$@\"\n");
  auto const submit = [&](std::string const& options) {
    return shell("chmod +x srun scontrol; PATH=$PWD:$PATH SLURM_JOB_ID=7 bash '" + script.string() +
                 "' deck.yaml " + options);
  };
  auto const refused = submit("--overwrite");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("each restart would discard"));
  EXPECT_THAT(submit("--walltime 0.000001s").out, HasSubstr("requeue 7"));
  EXPECT_THAT(submit("").out, Not(HasSubstr("requeue")));
  expect_complete();
}
}  // namespace
}  // namespace quarkloom::campaign::test::job_scripts_tests
