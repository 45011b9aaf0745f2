// Written by `orunmila install`, and removed by `orunmila uninstall`. It hands each event to orunmila.
// Nothing here may throw: OpenCode would fail the tool call.
import { spawnSync } from "node:child_process"

const command = COMMAND
const neverWrite = new Set(["read", "glob", "grep", "list", "webfetch", "todowrite"])

export const Orunmila = async ({ directory, client }) => {
  const parents = new Map()
  const sentBack = new Set()
  const recorded = new Set()
  const rootOf = (session) => (parents.has(session) ? rootOf(parents.get(session)) : session)

  // Synchronous, because a headless run exits without waiting for plugins.
  const send = (event, sessionID, fields) => {
    try {
      const session = rootOf(sessionID)
      const input = JSON.stringify({ event, session, subagent: session === sessionID ? "" : sessionID, directory, ...fields })
      return JSON.parse(spawnSync(command, { shell: true, input, encoding: "utf8", timeout: 30000, windowsHide: true }).stdout || "{}")
    } catch {
      return {}
    }
  }

  const finished = (part) => (part.type === "text" ? part.time?.end : part.type === "tool" && ["completed", "error"].includes(part.state?.status))

  const show = (answer) => answer.systemMessage && client.tui.showToast({ body: { message: answer.systemMessage, variant: "warning", duration: 20000 } })

  const idle = async (id) => {
    const answer = send("idle", id, { sentBack: sentBack.has(id) })
    await show(answer)
    if (!answer.reason) return
    sentBack.add(id)
    await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: answer.reason, synthetic: true }] } })
  }

  const guarded = (handler) => async (input, output) => {
    try {
      await handler(input, output)
    } catch {}
  }

  return {
    "chat.message": guarded(({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (typed.length === 0) return
      sentBack.delete(sessionID)
      send("prompt", sessionID, { text: typed.map((part) => part.text).join("\n"), model: message?.model?.modelID })
    }),
    "tool.execute.before": guarded(({ tool, sessionID, callID }, { args }) => {
      if (!neverWrite.has(tool)) send("part", sessionID, { part: { type: "tool", tool, sessionID, callID, state: { status: "running", input: args } } })
    }),
    "shell.env": guarded(({ sessionID }, { env }) => {
      if (sessionID) env.ORUNMILA_OPENCODE_SESSION = rootOf(sessionID)
    }),
    event: guarded(({ event: { type, properties } }) => {
      const { info, part, sessionID } = properties
      if (type === "session.created" && info.parentID) parents.set(info.id, info.parentID)
      else if (type === "session.created") return show(send("start", info.id))
      else if (type === "session.idle" && !parents.has(sessionID)) return idle(sessionID)
      else if (type === "message.part.updated" && finished(part) && !recorded.has(part.id)) {
        recorded.add(part.id)
        send("part", part.sessionID, { part })
      }
    }),
  }
}
