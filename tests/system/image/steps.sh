# The steps of script/test-image.
# shellcheck shell=bash disable=SC2154,SC2016

step_base() {
    mkdir -p "$share"
    [[ -d $builder ]] || make_builder
    [[ -d $work/blank ]] || check "an arm64 Debian 13 card is made" make_blank_card "$work/blank"
}

step_stage() {
    rm -rf "$share/stage"
    cp -r image/stage/00-edgetts "$share/stage"
    check "the payload is made" image/payload "$share/stage/files"
    copy_card "$work/blank" "$work/image"
    check "the stage installs it" on_builder "$work/image" stage-job
}
