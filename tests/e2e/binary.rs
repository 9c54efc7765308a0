//! Runs the real `sandtable` in a folder of its own.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;

pub struct Shell(TempDir);

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Shell {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With a copy of a template in the folder `game`.
    pub fn with_game(template: &str) -> Self {
        let shell = Self::new();
        shell.ok(&format!("new game --template {template}"));
        shell
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Any program, run here, with no display and with settings that stay here.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env("XDG_DATA_HOME", self.path("settings"));
        command
    }

    /// The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_sandtable"));
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        finish(&mut self.command(arguments))
    }

    /// What a command that must succeed prints.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status, 0, "sandtable {arguments}: {}{}", output.stdout, output.stderr);
        output.stdout
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(arguments)).unwrap()
    }

    /// The message of a command that must fail on its input.
    #[track_caller]
    pub fn error(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status, 1, "sandtable {arguments}: {}{}", output.stdout, output.stderr);
        output.stderr
    }

    pub fn json_lines(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Writes a Tiled map and its sheet of two 8-pixel pictures: sand, then a dark wall for each `#`.
    pub fn draw_map(&self, name: &str, rows: &[&str]) -> PathBuf {
        let color = |x| if x < 8 { [230, 200, 140, 255] } else { [60, 50, 40, 255] };
        image::RgbaImage::from_fn(16, 8, |x, _| color(x).into()).save(self.path("sheet.png")).unwrap();
        let ids: Vec<&str> = rows.concat().chars().map(|cell| if cell == '#' { "2" } else { "1" }).collect();
        let size = format!(r#"width="{}" height="{}""#, rows[0].len(), rows.len());
        let map = format!(
            r#"<map orientation="orthogonal" {size} tilewidth="8" tileheight="8">
                 <tileset firstgid="1" name="Sheet" tilewidth="8" tileheight="8"><image source="sheet.png"/></tileset>
                 <layer name="Ground" {size}><data encoding="csv">{}</data></layer>
               </map>"#,
            ids.join(",")
        );
        self.write(name, &map);
        self.path(name)
    }
}

pub fn finish(command: &mut Command) -> Output {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?} could not be run: {error}"));
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output {
        status: output.status.code().expect("it was not killed"),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}
