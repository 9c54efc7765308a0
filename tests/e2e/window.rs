//! The editor in a real window, under Xvfb.

use crate::binary::{Shell, finish};

fn under_xvfb(shell: &Shell, script: &str) -> crate::binary::Output {
    // Two servers that start at once can pick the same display.
    static ONE_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let mut command = shell.program("timeout");
    // Xvfb would reset each time that xdotool leaves, and turn away an editor that is just connecting.
    let server = "--server-args=-screen 0 1440x900x24 -noreset";
    command.args(["120", "xvfb-run", "--auto-servernum", server, "sh", "-ec", script]);
    finish(command.env("SANDTABLE", env!("CARGO_BIN_EXE_sandtable")))
}

#[test]
fn a_stroke_in_the_real_window_is_saved_and_the_editor_quits() {
    let shell = Shell::with_game("blank");
    // Each step is repeated until it shows, so the test does not depend on the machine's speed.
    let output = under_xvfb(
        &shell,
        r#""$SANDTABLE" game &
        window=$(xdotool search --sync --onlyvisible --name Sandtable)
        xdotool windowfocus --sync $window
        until xdotool getwindowname $window | grep -q '\*'; do
            xdotool key e mousemove --window $window 600 380 sleep 0.3 click 1 sleep 0.3
        done
        while xdotool getwindowname $window | grep -q '\*'; do xdotool key ctrl+s sleep 0.3; done
        xdotool key ctrl+q
        wait $!"#,
    );
    assert_eq!(output.status, 0, "{}", output.stderr);
    assert_eq!(shell.read("game/levels/main/ground.0.tiles").matches(" . ").count(), 1);
    assert!(shell.read("settings/sandtable/app.ron").contains("Inspector"), "the panels' layout is remembered");
}

#[test]
fn with_no_graphics_driver_the_editor_says_what_to_install() {
    let output = under_xvfb(&Shell::new(), r#"WGPU_BACKEND=noop "$SANDTABLE" 2>&1 || echo "status $?""#);
    assert!(
        output.stdout.ends_with("status 1\n") && output.stdout.contains("mesa-vulkan-drivers"),
        "{}",
        output.stdout
    );
}
