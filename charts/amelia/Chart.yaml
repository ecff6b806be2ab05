apiVersion: v2
name: amelia
description: Turns issues into reviewed branches, with each job in a closed pod of its own.
type: application
version: 0.2.0
appVersion: 0.2.0
# For native sidecars, and for the sleep before a pod stops.
kubeVersion: '>=1.30.0-0'
keywords: [agents, code-review]
