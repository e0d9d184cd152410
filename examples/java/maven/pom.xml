<?xml version="1.0" encoding="UTF-8"?>
<!-- Builds Quickstart.java into one jar, with Dyad relocated inside it:
       mvn package -Ddyad.repository=file:///path/to/dyad/build/maven && java -jar target/quickstart-1.jar -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>quickstart</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.source>11</maven.compiler.source>
    <maven.compiler.target>11</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <repositories>
    <repository><id>dyad</id><url>${dyad.repository}</url></repository>
  </repositories>
  <dependencies>
    <dependency><groupId>dyad</groupId><artifactId>dyad</artifactId><version>0.2.0</version></dependency>
  </dependencies>

  <build>
    <sourceDirectory>..</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
        <configuration>
          <includes><include>Quickstart.java</include></includes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.0</version>
        <executions>
          <execution>
            <goals><goal>shade</goal></goals>
            <configuration>
              <relocations>
                <relocation><pattern>dyad</pattern><shadedPattern>example.shaded.dyad</shadedPattern></relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>Quickstart</mainClass>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
