package policy

import (
	"cmp"
	"maps"
	"strings"
)

// Context is input.context: what GitHub Actions, GitLab CI or Jenkins says of the run, under what was given.
func Context(env, given map[string]string) map[string]string {
	context := map[string]string{}
	switch {
	case env["GITHUB_ACTIONS"] == "true":
		context = githubContext(env)
	case env["GITLAB_CI"] != "":
		context = gitlabContext(env)
	case env["JENKINS_URL"] != "" || strings.HasPrefix(env["BUILD_TAG"], "jenkins-"):
		context = jenkinsContext(env)
	}
	maps.Copy(context, given)
	// These four are always there, or `input.context.actor != "x"` would pass wherever nobody is named.
	for _, key := range []string{"actor", "ref", "event", "environment"} {
		context[key] += ""
	}
	return context
}

func githubContext(env map[string]string) map[string]string {
	return map[string]string{
		"ci": "github",
		// On a re-run, GITHUB_ACTOR is still whoever started the first attempt.
		"actor":       cmp.Or(env["GITHUB_TRIGGERING_ACTOR"], env["GITHUB_ACTOR"]),
		"ref":         env["GITHUB_REF"],
		"event":       env["GITHUB_EVENT_NAME"],
		"environment": cmp.Or(env["ENVIRONMENT"], env["DEPLOY_ENV"]),
		"repository":  env["GITHUB_REPOSITORY"],
		"job":         env["GITHUB_JOB"],
	}
}

// gitlabContext spells the ref and the event as GitHub does, so that one policy serves both.
func gitlabContext(env map[string]string) map[string]string {
	ref, event := "refs/heads/"+env["CI_COMMIT_REF_NAME"], env["CI_PIPELINE_SOURCE"]
	switch {
	case env["CI_MERGE_REQUEST_IID"] != "":
		ref, event = "refs/pull/"+env["CI_MERGE_REQUEST_IID"]+"/merge", "pull_request"
	case env["CI_COMMIT_TAG"] != "":
		ref = "refs/tags/" + env["CI_COMMIT_TAG"]
	}
	return map[string]string{
		"ci": "gitlab",
		// In a manual job, this is whoever started the job.
		"actor":       env["GITLAB_USER_LOGIN"],
		"ref":         ref,
		"event":       event,
		"environment": cmp.Or(env["CI_ENVIRONMENT_NAME"], env["ENVIRONMENT"], env["DEPLOY_ENV"]),
		"repository":  env["CI_PROJECT_PATH"],
		"job":         env["CI_JOB_NAME"],
	}
}

func jenkinsContext(env map[string]string) map[string]string {
	event := "build"
	if env["CHANGE_ID"] != "" {
		event = "pull_request"
	}
	return map[string]string{
		"ci":          "jenkins",
		"actor":       cmp.Or(env["BUILD_USER_ID"], env["CHANGE_AUTHOR"]),
		"ref":         jenkinsRef(env),
		"event":       event,
		"environment": cmp.Or(env["ENVIRONMENT"], env["DEPLOY_ENV"]),
		"job":         env["JOB_NAME"],
	}
}

// jenkinsRef spells the ref as GitHub does, so that one policy serves both.
func jenkinsRef(env map[string]string) string {
	branch := cmp.Or(env["BRANCH_NAME"], strings.TrimPrefix(strings.TrimPrefix(env["GIT_BRANCH"], "refs/remotes/"), "origin/"))
	switch {
	case env["CHANGE_ID"] != "":
		return "refs/pull/" + env["CHANGE_ID"] + "/merge"
	case env["TAG_NAME"] != "":
		return "refs/tags/" + env["TAG_NAME"]
	case branch == "" || env["BRANCH_NAME"] == "" && strings.HasPrefix(env["GIT_BRANCH"], "refs/heads/"):
		return branch
	}
	return "refs/heads/" + branch
}
