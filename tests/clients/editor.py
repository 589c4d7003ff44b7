"""What an editor does, on top of `pytest-lsp`'s client."""

import asyncio
import contextlib
from pathlib import Path
from urllib.parse import unquote, urlsplit

from lsprotocol import types
from pytest_lsp import client_capabilities, make_test_lsp_client
from shop import VOCABLE

PATIENCE = 120


def units(text):
    return len(text.encode("utf-16-le")) // 2


def offset(text, position):
    lines = text.splitlines(keepends=True) + [""]
    before = lines[position.line].encode("utf-16-le")[: position.character * 2]
    return sum(map(len, lines[: position.line])) + len(before.decode("utf-16-le"))


@contextlib.asynccontextmanager
async def opened(root, name="neovim@0.11.0"):
    editor = Editor(root)
    await editor.client.start_io(VOCABLE, "server")
    folder = types.WorkspaceFolder(uri=root.as_uri(), name="shop")
    await editor.client.initialize_session(
        types.InitializeParams(
            capabilities=client_capabilities(name), workspace_folders=[folder]
        )
    )
    await editor.checked()
    yield editor
    await editor.client.shutdown_session()
    assert editor.client._server.returncode == 0
    await editor.client.stop()


class Editor:
    def __init__(self, root):
        self.root, self.buffers, self.version = root, {}, 0
        self.client, self.checks = make_test_lsp_client(), asyncio.Queue()

        @self.client.feature("vocable/checked")
        def _(params):
            self.checks.put_nowait(params)

    def uri(self, path):
        return (self.root / path).as_uri()

    def path(self, uri):
        return Path(unquote(urlsplit(uri).path)).relative_to(self.root).as_posix()

    def text(self, path):
        if path in self.buffers:
            return self.buffers[path]
        return (self.root / path).read_bytes().decode("utf-8-sig")

    def document(self, path):
        return types.TextDocumentIdentifier(uri=self.uri(path))

    def open(self, path, text=None):
        self.buffers[path] = self.text(path) if text is None else text
        item = types.TextDocumentItem(
            self.uri(path), "text", self.version, self.buffers[path]
        )
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def set(self, path, text):
        if path not in self.buffers:
            self.open(path)
        self.buffers[path], self.version = text, self.version + 1
        self.client.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(self.version, self.uri(path)),
                [types.TextDocumentContentChangeWholeDocument(text)],
            )
        )

    def edit(self, path, old, new):
        assert old in self.text(path)
        self.set(path, self.text(path).replace(old, new, 1))

    def close(self, path):
        del self.buffers[path]
        closed = types.DidCloseTextDocumentParams(self.document(path))
        self.client.text_document_did_close(closed)

    def at(self, path, marked, start=0):
        """The place of the `|` in some text that the file has."""
        before, after = marked.split("|")
        text = self.text(path)
        lines = text[: text.index(before + after, start) + len(before)].split("\n")
        position = types.Position(len(lines) - 1, units(lines[-1]))
        return {"text_document": self.document(path), "position": position}

    def type(self, path, old, marked):
        start = self.text(path).index(old)
        self.edit(path, old, marked.replace("|", ""))
        return self.at(path, marked, start)

    async def checked(self):
        """Waits for the end of a check of the whole project."""
        return await asyncio.wait_for(self.checks.get(), PATIENCE)

    async def comes_to(self, expected, seen=None):
        """Waits for a check after which the diagnostics are these."""
        seen = seen or self.found
        with contextlib.suppress(TimeoutError):
            await self.checked()
            while seen() != expected:
                await self.checked()
        assert seen() == expected

    async def published(self):
        """The very next diagnostics that come."""
        method = types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS
        return await asyncio.wait_for(
            self.client.wait_for_notification(method), PATIENCE
        )

    def marked(self, uri, span):
        path = self.path(uri)
        text = self.text(path)
        own = text[offset(text, span.start) : offset(text, span.end)]
        return f"{path}:{span.start.line + 1} {own}"

    def diagnostics(self):
        all_of_them = self.client.diagnostics.items()
        return [(uri, it) for uri, own in all_of_them for it in own]

    def found(self):
        each = self.diagnostics()
        return sorted(f"{it.code} {self.marked(uri, it.range)}" for uri, it in each)

    def places(self, locations):
        return [self.marked(it.uri, it.range) for it in locations or []]

    async def complete(self, at):
        found = await self.client.text_document_completion_async(
            types.CompletionParams(**at)
        )
        return list(getattr(found, "items", found) or [])

    async def labels(self, at):
        return [it.label for it in await self.complete(at)]

    async def hover(self, at):
        found = await self.client.text_document_hover_async(types.HoverParams(**at))
        return found and found.contents.value

    async def definitions(self, at):
        asked = types.DefinitionParams(**at)
        return self.places(await self.client.text_document_definition_async(asked))

    async def references(self, at, with_definitions=False):
        context = types.ReferenceContext(include_declaration=with_definitions)
        asked = types.ReferenceParams(context=context, **at)
        return self.places(await self.client.text_document_references_async(asked))

    async def rename(self, at, new):
        asked = types.RenameParams(new_name=new, **at)
        return await self.client.text_document_rename_async(asked)

    async def actions(self, at):
        span = types.Range(at["position"], at["position"])
        context = types.CodeActionContext(diagnostics=[])
        asked = types.CodeActionParams(at["text_document"], span, context)
        return await self.client.text_document_code_action_async(asked)

    def change(self, path, edits):
        text = self.text(path)
        spans = [
            (offset(text, it.range.start), offset(text, it.range.end), it.new_text)
            for it in edits
        ]
        for start, end, new in sorted(spans, reverse=True):
            text = text[:start] + new + text[end:]
        self.set(path, text)

    def apply(self, edit):
        for uri, edits in (edit.changes or {}).items():
            self.change(self.path(uri), edits)
        for step in edit.document_changes or []:
            if isinstance(step, types.CreateFile):
                self.open(self.path(step.uri), "")
            else:
                self.change(self.path(step.text_document.uri), step.edits)
