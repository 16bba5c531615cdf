"""Adds to the manual's site the files outside docs/ that it links to, so links work in both."""

from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).parents[1]
OUTSIDE = ("README.md", "CHANGELOG.md", "api/**/*.graphql", "schema/*", "deploy/compose.yaml")


def on_files(files, config):
    for pattern in OUTSIDE:
        for path in ROOT.glob(pattern):
            name = path.relative_to(ROOT).as_posix()
            files.append(File.generated(config, name, abs_src_path=str(path)))


def on_page_markdown(markdown, **_):
    # On the site, the root's files and those of docs/ are in one folder.
    return markdown.replace("](../", "](").replace("](docs/", "](")
