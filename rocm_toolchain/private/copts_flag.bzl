"""A list flag that is repeated, not split: compiler arguments may hold commas."""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")

visibility("//...")

copts_flag = rule(
    implementation = lambda ctx: [BuildSettingInfo(value = ctx.build_setting_value)],
    build_setting = config.string_list(flag = True, repeatable = True),
)
